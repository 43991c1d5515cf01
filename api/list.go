package api

import (
	"encoding/json"
	"strings"
)

// List is a list of words. In JSON it may also be written as one string with
// commas, as it is in a URL.
type List []string

// SplitList reads words that are separated by commas. The result is never nil.
func SplitList(values ...string) List {
	words := List{}
	for _, value := range values {
		for word := range strings.SplitSeq(value, ",") {
			if word = strings.TrimSpace(word); word != "" {
				words = append(words, word)
			}
		}
	}
	return words
}

// UnmarshalJSON reads an array of strings, or one string.
func (l *List) UnmarshalJSON(data []byte) error {
	var joined *string
	if json.Unmarshal(data, &joined) == nil && joined != nil {
		*l = SplitList(*joined)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(l))
}
