// Package page cuts lists into pages. A cursor holds the key of the last item
// sent, so rows that come or go meanwhile never make another repeat or vanish.
package page

import (
	"encoding/base64"
	"iter"
	"strings"

	"skillshub/api"
)

const (
	defaultLimit = 50
	maxLimit     = 200
)

// Request asks for one page.
type Request struct {
	Limit  *int
	Cursor string
}

// Window is a checked Request for one list.
type Window struct {
	list  string
	Limit int
	// After is the key of the last item already sent, or "".
	After string
}

// Open checks a request. list names the list, which accepts only its own cursors.
func (r Request) Open(list string) (Window, error) {
	window := Window{list: list + ":", Limit: defaultLimit}
	var faults []api.Fault
	if r.Limit != nil {
		if window.Limit = *r.Limit; window.Limit < 1 || window.Limit > maxLimit {
			faults = append(faults, api.Faultf("/limit", "out_of_range", "limit is %d: give 1 to %d", window.Limit, maxLimit))
		}
	}
	if r.Cursor != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(r.Cursor)
		after, ours := strings.CutPrefix(string(decoded), window.list)
		if window.After = after; err != nil || !ours || after == "" || strings.ContainsFunc(after, notInKey) {
			faults = append(faults, badCursor)
		}
	}
	return window, api.Refuse(api.CodeMalformed, faults...)
}

var badCursor = api.Faultf("/cursor", "invalid_cursor", "the cursor is not one of this list's: pass next_cursor as it came, or none to start again")

// BadCursor is the refusal for a key that the list could not have made.
func BadCursor() error { return api.Refuse(api.CodeMalformed, badCursor) }

func notInKey(r rune) bool { return r <= ' ' || r > '~' }

// Fill takes one page from the items that follow After, each with its key.
func Fill[T any](window Window, items iter.Seq2[string, T]) api.Page[T] {
	page, last := api.Page[T]{Items: []T{}}, ""
	for key, item := range items {
		if len(page.Items) == window.Limit {
			page.NextCursor = new(base64.RawURLEncoding.EncodeToString([]byte(window.list + last)))
			break
		}
		page.Items, last = append(page.Items, item), key
	}
	return page
}
