package search

import (
	"slices"
	"strings"
)

// mostRequests bounds the vectors of one skill, and so its memory and its cost
// to every search.
const mostRequests = 3

// Passages gives the texts to embed for a skill: what it is, and then its first
// few intents and examples. Negative text is left out, since a vector of "not
// for weather" lies close to "weather".
func Passages(doc Document) []string {
	about := strings.Join(strings.FieldsFunc(doc.Name, func(r rune) bool { return r == '-' || r == '_' }), " ")
	passages := []string{about + ". " + doc.Description}
	requests := slices.Concat(doc.Intents, doc.Examples)
	return append(passages, requests[:min(len(requests), mostRequests)]...)
}

// QueryPassages gives the texts to embed for a query, and none for a blank one.
func QueryPassages(text string) []string {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return []string{text}
}
