package embedding

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"skillshub/internal/search/embedding/bert"
)

// pipeline is what a sentence-transformers model's small files say about it.
type pipeline struct {
	network   bert.Config
	maxTokens int
	prompts   prompts
}

// readPipeline refuses any step that the runtime would otherwise leave out silently.
func readPipeline(ctx context.Context, files *modelFiles) (p pipeline, err error) {
	pooling, err := readPooling(ctx, files)
	if err != nil {
		return p, err
	}
	if err := files.decode(ctx, "config.json", &p.network); err != nil {
		return p, err
	}
	if err := p.network.Check(); err != nil {
		return p, unsupported(err)
	}
	if p.maxTokens, err = readMaxTokens(ctx, files, p.network.Positions); err != nil {
		return p, err
	}
	p.prompts, err = readPrompts(ctx, files)
	p.prompts.leftOut = pooling["include_prompt"] == false
	return p, err
}

func readMaxTokens(ctx context.Context, files *modelFiles, positions int) (int, error) {
	var input struct {
		MaxTokens int  `json:"max_seq_length"`
		LowerCase bool `json:"do_lower_case"`
	}
	if err := files.decode(ctx, "sentence_bert_config.json", &input); err != nil {
		return 0, err
	}
	// Newer releases of sentence-transformers keep the length with the tokenizer, which writes 1e30 for no limit.
	if input.MaxTokens == 0 {
		tokenizer := struct {
			MaxTokens float64 `json:"model_max_length"`
		}{float64(positions)}
		if err := files.decode(ctx, "tokenizer_config.json", &tokenizer); err != nil {
			return 0, err
		}
		input.MaxTokens = int(min(tokenizer.MaxTokens, float64(positions)))
	}
	if input.LowerCase || input.MaxTokens < 3 || input.MaxTokens > positions {
		return 0, unsupported(fmt.Errorf("do_lower_case is %t and max_seq_length %d, not false and 3 to %d",
			input.LowerCase, input.MaxTokens, positions))
	}
	return input.MaxTokens, nil
}

// readPooling checks the model's modules, and returns the settings of the one that pools.
func readPooling(ctx context.Context, files *modelFiles) (pooling map[string]any, err error) {
	var modules []struct{ Type, Path string }
	if err := files.decode(ctx, "modules.json", &modules); err != nil {
		return nil, err
	}
	var steps []string
	for _, module := range modules {
		steps = append(steps, strings.TrimPrefix(path.Ext(module.Type), "."))
	}
	if !slices.Equal(steps, []string{"Transformer", "Pooling"}) && !slices.Equal(steps, []string{"Transformer", "Pooling", "Normalize"}) {
		return nil, unsupported(fmt.Errorf("its modules are %q", steps))
	}

	if err := files.decode(ctx, path.Join(modules[1].Path, "config.json"), &pooling); err != nil {
		return nil, err
	}
	var modes []string
	for key, value := range pooling {
		if mode, isMode := strings.CutPrefix(key, "pooling_mode_"); isMode && value == true {
			modes = append(modes, mode)
		}
	}
	// Newer releases of sentence-transformers write one field in place of the switches.
	if !slices.Equal(modes, []string{"mean_tokens"}) && pooling["pooling_mode"] != "mean" {
		return nil, unsupported(fmt.Errorf("it does not pool by the mean alone: %q", modes))
	}
	return pooling, nil
}
