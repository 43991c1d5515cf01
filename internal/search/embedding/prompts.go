package embedding

import (
	"cmp"
	"context"
	"io"
)

// prompts are the texts that a model was trained to see before a query and before a document.
type prompts struct {
	query, document string
	// leftOut is set if a prompt's tokens don't count towards the mean.
	leftOut bool
}

// readPrompts adds to the model's ID only what changes a document's vector, so a model with no prompt
// for documents keeps the vectors that were stored for it.
func readPrompts(ctx context.Context, files *modelFiles) (prompts, error) {
	var config struct {
		Prompts map[string]string
		Default string `json:"default_prompt_name"`
	}
	if err := files.decodeOptional(ctx, "config_sentence_transformers.json", &config); err != nil {
		return prompts{}, err
	}
	named := config.Prompts
	p := prompts{query: named["query"], document: cmp.Or(named["document"], named["passage"], named["corpus"])}
	if p.query == "" && p.document == "" {
		p.query, p.document = named[config.Default], named[config.Default]
	}
	_, err := io.WriteString(files.digest, p.document)
	return p, err
}
