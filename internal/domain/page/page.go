// Package page does keyset pagination. A cursor holds the key of the last item sent,
// so rows that are added or removed meanwhile never make another row repeat or be skipped.
package page

import (
	"encoding/base64"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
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

var badCursor = api.Faultf("/cursor", "invalid_cursor",
	"the cursor is not one of this list's: pass next_cursor as it came, or none to start again")

// BadCursor is the error for a cursor whose key this list could not have produced.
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

// Of returns one page of a map's values, in the order of their keys.
func Of[T any](request Request, list string, items map[string]T) (api.Page[T], error) {
	window, err := request.Open(list)
	if err != nil {
		return api.Page[T]{}, err
	}
	return Fill(window, func(yield func(string, T) bool) {
		for _, key := range slices.Sorted(maps.Keys(items)) {
			if key > window.After && !yield(key, items[key]) {
				return
			}
		}
	}), nil
}

// OpenNewestFirst is Open for a log. The page holds rows numbered below before.
func (r Request) OpenNewestFirst(list string) (window Window, before int64, err error) {
	if window, err = r.Open(list); err != nil || window.After == "" {
		return window, math.MaxInt64, err
	}
	if before, err = strconv.ParseInt(window.After, 10, 64); err != nil {
		return window, 0, BadCursor()
	}
	return window, before, nil
}

// Numbered takes one page from a log's rows.
func Numbered[T any](window Window, rows []T, number func(T) int64) api.Page[T] {
	return Fill(window, func(yield func(string, T) bool) {
		for _, row := range rows {
			if !yield(strconv.FormatInt(number(row), 10), row) {
				return
			}
		}
	})
}
