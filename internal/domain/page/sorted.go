package page

import (
	"maps"
	"slices"

	"skillshub/api"
)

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
