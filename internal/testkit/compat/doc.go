// Package compat holds the checks that programs written for a release keep working.
//
// Each folder in testdata is the baseline of one release, named for its commit. "make compat"
// compares the checkout with every one: oasdiff reads openapi.yaml, apidiff reads the exported
// names under api/, and this package's tests read surface.txt, which lists the rest.
// "make baseline" records a new release. A baseline never changes after that.
package compat
