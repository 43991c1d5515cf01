package wordpiece

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// file is the part of tokenizer.json that decides the tokens.
type file struct {
	Added []struct {
		Content string
		Special bool
	} `json:"added_tokens"`
	Normalizer normalizer
	Splitter   struct{ Type string } `json:"pre_tokenizer"`
	Template   struct {
		Single []struct{ SpecialToken struct{ ID string } }
	} `json:"post_processor"`
	Model struct {
		Unknown     string `json:"unk_token"`
		Prefix      string `json:"continuing_subword_prefix"`
		LongestWord int    `json:"max_input_chars_per_word"`
		Vocab       map[string]int32
	}
}

func (f *file) check() error {
	switch {
	case f.Normalizer.Type != "BertNormalizer" || f.Splitter.Type != "BertPreTokenizer":
		return fmt.Errorf("the normalizer is %q and the pre-tokenizer %q, not BERT's", f.Normalizer.Type, f.Splitter.Type)
	case len(f.Template.Single) != 3:
		return errors.New("the post-processor is not a template with one token at each end of the text")
	case f.Model.LongestWord < 1:
		return errors.New("max_input_chars_per_word is missing or below 1")
	}
	for _, added := range f.Added {
		if !added.Special {
			return fmt.Errorf("the added token %q is not a special token", added.Content)
		}
	}
	return nil
}

// Parse reads a tokenizer.json.
func Parse(data []byte) (*Tokenizer, error) {
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, err
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	t := &Tokenizer{normalizer: f.Normalizer, starts: f.Model.Vocab, continuing: map[string]int32{}, longestWord: f.Model.LongestWord}
	for piece, id := range t.starts {
		if id < 0 {
			return nil, fmt.Errorf("the piece %q has the negative ID %d", piece, id)
		}
		if rest, continues := strings.CutPrefix(piece, f.Model.Prefix); continues {
			t.continuing[rest] = id
		}
		t.size, t.longestPiece = max(t.size, int(id)+1), max(t.longestPiece, len(piece))
	}
	var hasFirst, hasLast, hasUnknown bool
	t.first, hasFirst = t.starts[f.Template.Single[0].SpecialToken.ID]
	t.last, hasLast = t.starts[f.Template.Single[2].SpecialToken.ID]
	t.unknown, hasUnknown = t.starts[f.Model.Unknown]
	if !hasFirst || !hasLast || !hasUnknown {
		return nil, errors.New("the vocabulary lacks the start, end or unknown token")
	}
	return t, nil
}
