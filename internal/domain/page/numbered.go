package page

import (
	"math"
	"strconv"

	"skillshub/api"
)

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
