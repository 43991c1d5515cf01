package search

import (
	"slices"
	"strings"
)

// maxSampleRequests bounds what one skill costs to embed.
const maxSampleRequests = 6

// Passages gives the texts to embed for a skill: what it is, and then a few of
// its intents and examples. Negative text is left out, since the vector of "not
// for weather" lies close to that of "weather".
func Passages(doc Document) []string {
	about := []string{spaced(doc.Name)}
	if title := spaced(doc.Title); title != "" && title != about[0] {
		about = append(about, title)
	}
	if doc.Description != "" {
		about = append(about, doc.Description)
	}
	passages := []string{strings.Join(about, ". ")}
	for _, request := range slices.Concat(doc.Intents, doc.Examples) {
		if len(passages) <= maxSampleRequests && strings.TrimSpace(request) != "" && !slices.Contains(passages, request) {
			passages = append(passages, request)
		}
	}
	return passages
}

// spaced splits an identifier into lower-case words, which an embedding model understands better.
func spaced(name string) string {
	var text []byte
	characters := appendCharacters(nil, name)
	for i, c := range characters {
		if c.class == separator || i > 0 && c.class.inWord() && startsPart(characters, i) {
			text = append(text, ' ')
		}
		if c.class != separator {
			text = appendFolded(text, characters[i:i+1])
		}
	}
	return strings.Join(strings.Fields(string(text)), " ")
}

// QueryPassages gives the texts to embed for a query, and none for a blank one.
func QueryPassages(text string) []string {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return []string{text}
}
