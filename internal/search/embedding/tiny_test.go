package embedding

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/nlpodyssey/safetensors"
	"github.com/stretchr/testify/require"
)

const tinyWidth = 16

// tinyModel is the files of a two-layer model with random weights.
func tinyModel(t *testing.T, seed uint64) map[string]string {
	t.Helper()
	return map[string]string{
		"modules.json": `[{"type": "sentence_transformers.models.Transformer"},
			{"type": "sentence_transformers.models.Pooling", "path": "1_Pooling"}]`,
		"1_Pooling/config.json":     `{"pooling_mode_mean_tokens": true, "pooling_mode_cls_token": false}`,
		"sentence_bert_config.json": `{"max_seq_length": 12}`,
		"config.json": `{"model_type": "bert", "hidden_act": "gelu", "vocab_size": 6, "max_position_embeddings": 12,
			"type_vocab_size": 2, "hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 2,
			"num_hidden_layers": 2, "layer_norm_eps": 1e-12}`,
		"tokenizer.json": `{
			"normalizer": {"type": "Precompiled", "precompiled_charsmap": "AAAAAA=="},
			"pre_tokenizer": {"pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace"}]},
			"post_processor": {"single": [{"SpecialToken": {"id": "<s>"}}, {}, {"SpecialToken": {"id": "</s>"}}]},
			"model": {"type": "Unigram", "unk_id": 2,
				"vocab": [["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -1], ["▁send", -1], ["▁mail", -1]]}}`,
		"model.safetensors": tinyWeights(t, seed),
	}
}

func tinyWeights(t *testing.T, seed uint64) string {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	tensors := map[string]safetensors.TensorView{}
	tensor := func(name string, shape ...uint64) {
		count := uint64(1)
		for _, size := range shape {
			count *= size
		}
		var data []byte
		for range count {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(random.Float32()*2-1))
		}
		var err error
		tensors[name], err = safetensors.NewTensorView(safetensors.F32, shape, data)
		require.NoError(t, err)
	}
	withBias := func(name string, shape ...uint64) {
		tensor(name+".weight", shape...)
		tensor(name+".bias", shape[0])
	}
	tensor("embeddings.word_embeddings.weight", 6, tinyWidth)
	tensor("embeddings.position_embeddings.weight", 12, tinyWidth)
	tensor("embeddings.token_type_embeddings.weight", 2, tinyWidth)
	withBias("embeddings.LayerNorm", tinyWidth)
	for i := range 2 {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			withBias(layer+"attention."+name, tinyWidth, tinyWidth)
		}
		withBias(layer+"attention.output.LayerNorm", tinyWidth)
		withBias(layer+"intermediate.dense", 24, tinyWidth)
		withBias(layer+"output.dense", tinyWidth, 24)
		withBias(layer+"output.LayerNorm", tinyWidth)
	}
	file, err := safetensors.Serialize(tensors, nil)
	require.NoError(t, err)
	return string(file)
}

func inFolder(t *testing.T, files map[string]string) Options {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return Options{Model: dir}
}
