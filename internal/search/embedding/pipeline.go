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
}

// readPipeline refuses any step that the runtime would otherwise leave out silently.
func readPipeline(ctx context.Context, files *modelFiles) (pipeline, error) {
	if err := checkModules(ctx, files); err != nil {
		return pipeline{}, err
	}
	var network bert.Config
	if err := files.decode(ctx, "config.json", &network); err != nil {
		return pipeline{}, err
	}
	if err := network.Check(); err != nil {
		return pipeline{}, unsupported(err)
	}
	var input struct {
		MaxTokens int  `json:"max_seq_length"`
		LowerCase bool `json:"do_lower_case"`
	}
	if err := files.decode(ctx, "sentence_bert_config.json", &input); err != nil {
		return pipeline{}, err
	}
	if input.LowerCase || input.MaxTokens < 3 || input.MaxTokens > network.Positions {
		return pipeline{}, unsupported(fmt.Errorf("do_lower_case is %t and max_seq_length %d, not false and 3 to %d",
			input.LowerCase, input.MaxTokens, network.Positions))
	}
	return pipeline{network, input.MaxTokens}, nil
}

func checkModules(ctx context.Context, files *modelFiles) error {
	var modules []struct{ Type, Path string }
	if err := files.decode(ctx, "modules.json", &modules); err != nil {
		return err
	}
	var steps []string
	for _, module := range modules {
		steps = append(steps, strings.TrimPrefix(path.Ext(module.Type), "."))
	}
	if !slices.Equal(steps, []string{"Transformer", "Pooling"}) && !slices.Equal(steps, []string{"Transformer", "Pooling", "Normalize"}) {
		return unsupported(fmt.Errorf("its modules are %q", steps))
	}

	var pooling map[string]any
	if err := files.decode(ctx, path.Join(modules[1].Path, "config.json"), &pooling); err != nil {
		return err
	}
	var modes []string
	for key, value := range pooling {
		if mode, isMode := strings.CutPrefix(key, "pooling_mode_"); isMode && value == true {
			modes = append(modes, mode)
		}
	}
	// Newer releases of sentence-transformers write one field in place of the switches.
	if !slices.Equal(modes, []string{"mean_tokens"}) && pooling["pooling_mode"] != "mean" {
		return unsupported(fmt.Errorf("it does not pool by the mean alone: %q", modes))
	}
	return nil
}
