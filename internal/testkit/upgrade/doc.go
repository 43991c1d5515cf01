// Package upgrade holds the tests that a hub's data outlives an upgrade, a
// restore, a move to another server and a pooler. It has no other code.
//
// Each folder of testdata is one release's database, as SQL, and what that release
// answered about it. "make fixture" records one. Later releases must open them all.
package upgrade
