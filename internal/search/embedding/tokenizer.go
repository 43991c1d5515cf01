package embedding

import (
	"encoding/json"
	"fmt"

	"skillshub/internal/search/embedding/unigram"
	"skillshub/internal/search/embedding/wordpiece"
)

type tokenizer interface {
	// Size is above every token.
	Size() int
	// Encode returns at most limit tokens, with a marker at each end, or none for a blank text.
	Encode(text string, limit int) []int32
}

// parseTokenizer reads a tokenizer.json.
func parseTokenizer(data []byte) (tokenizer, error) {
	var file struct {
		Model struct {
			Type        string
			LongestWord int `json:"max_input_chars_per_word"`
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	// Older files name no type. Of those, only WordPiece has a limit on a word's length.
	switch kind := file.Model.Type; {
	case kind == "WordPiece", kind == "" && file.Model.LongestWord > 0:
		return wordpiece.Parse(data)
	case kind == "Unigram", kind == "":
		return unigram.Parse(data)
	default:
		return nil, fmt.Errorf("the tokenizer is %q", kind)
	}
}
