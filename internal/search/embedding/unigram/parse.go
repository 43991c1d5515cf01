package unigram

import (
	"encoding/json"
	"errors"
	"fmt"
)

// file is the part of tokenizer.json that decides the tokens.
type file struct {
	Added []struct {
		Content string
		Special bool
	} `json:"added_tokens"`
	Normalizer struct {
		Type    string
		Charmap []byte `json:"precompiled_charsmap"`
	}
	Splitter struct {
		Steps []struct{ Type string } `json:"pretokenizers"`
	} `json:"pre_tokenizer"`
	Template struct {
		Single []struct{ SpecialToken struct{ ID string } }
	} `json:"post_processor"`
	Model struct {
		Type         string
		Unknown      int32 `json:"unk_id"`
		ByteFallback bool  `json:"byte_fallback"`
		Vocab        json.RawMessage
	}
}

func (f *file) check() error {
	steps := f.Splitter.Steps
	switch {
	case f.Model.Type != "Unigram" || f.Model.ByteFallback:
		return fmt.Errorf("the tokenizer is %q, not Unigram without byte fallback", f.Model.Type)
	case f.Normalizer.Type != "Precompiled":
		return fmt.Errorf("the normalizer is %q, not Precompiled", f.Normalizer.Type)
	case len(steps) != 2 || steps[0].Type != "WhitespaceSplit" || steps[1].Type != "Metaspace":
		return errors.New("the pre-tokenizer is not WhitespaceSplit followed by Metaspace")
	case len(f.Template.Single) != 3:
		return errors.New("the post-processor does not put one token at each end of the text")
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
	table, err := parseCharmap(f.Normalizer.Charmap)
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{charmap: table, unknown: piece{id: f.Model.Unknown}}
	if err := t.readVocabulary(f.Model.Vocab); err != nil {
		return nil, err
	}
	first, hasFirst := t.pieces[f.Template.Single[0].SpecialToken.ID]
	last, hasLast := t.pieces[f.Template.Single[2].SpecialToken.ID]
	if !hasFirst || !hasLast || t.unknown.id < 0 || int(t.unknown.id) >= t.size {
		return nil, errors.New("the vocabulary lacks the start, end or unknown token")
	}
	t.first, t.last = first.id, last.id
	for _, added := range f.Added {
		delete(t.pieces, added.Content)
	}
	return t, nil
}

func (t *Tokenizer) readVocabulary(data []byte) error {
	var entries [][2]any
	if err := json.Unmarshal(data, &entries); err != nil {
		return fmt.Errorf("vocabulary: %w", err)
	}
	t.size, t.pieces = len(entries), make(map[string]piece, len(entries))
	for id, entry := range entries {
		text, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		if !isText || !isNumber {
			return fmt.Errorf("vocabulary entry %d is not a piece and its score", id)
		}
		t.pieces[text] = piece{int32(id), score}
		t.longest = max(t.longest, len(text))
		t.unknown.score = min(t.unknown.score, score-unknownPenalty)
	}
	return nil
}
