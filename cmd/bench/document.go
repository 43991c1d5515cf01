package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// document is a skill as the references index it: the fields that the hub reads,
// with identifiers split into words, which neither engine does for itself.
type document struct {
	skill

	// names holds the name and the title; details, the intents and parameters.
	names, details string
}

func newDocument(s skill) document {
	var input schema
	_ = json.Unmarshal(s.InputSchema, &input) // a part of another shape, such as true, has no words
	return document{
		skill:   s,
		names:   splitIdentifier(s.ID + " " + s.Title),
		details: strings.Join(slices.Concat(s.Intents, input.words()), " "),
	}
}

type schema struct {
	Description string            `json:"description"`
	Enum        []any             `json:"enum"`
	Properties  map[string]schema `json:"properties"`
	Items       *schema           `json:"items"`
}

func (s schema) words() (words []string) {
	if s.Description != "" {
		words = append(words, s.Description)
	}
	for _, value := range s.Enum {
		words = append(words, splitIdentifier(fmt.Sprint(value)))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		words = append(append(words, splitIdentifier(name)), s.Properties[name].words()...)
	}
	if s.Items != nil {
		words = append(words, s.Items.words()...)
	}
	return words
}

func splitIdentifier(text string) string {
	return camelHump.ReplaceAllString(strings.ReplaceAll(text, "_", " "), "$1 $2")
}
