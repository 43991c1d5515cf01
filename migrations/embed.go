// Package migrations holds the database schema, as numbered steps.
//
// A released step is never edited. A new one only adds, so that the previous
// release keeps running on the new schema during a rolling upgrade. Step 1, which
// creates River's tables, is written in Go, in the package postgres.
package migrations

import "embed"

// Files holds the SQL steps.
//
//go:embed *.sql
var Files embed.FS
