package embedding

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestLocalVectors(t *testing.T) {
	t.Parallel()
	model := mustOpen(t, inFolder(t, tinyModel(t, 1)))
	v := mustEmbed(t, model, "send mail", " send\u00a0 mail\n", "mail send", " ", strings.Repeat("mail ", 10), strings.Repeat("mail ", 1e5))
	assert.InDelta(t, 1, dot(v[0], v[0]), 1e-6)
	assert.Equal(t, v[0], v[1], "spacing")
	assert.NotEqual(t, v[0], v[2], "word order")
	assert.Equal(t, make([]float32, tinyWidth), v[3], "no tokens")
	assert.Equal(t, v[4], v[5], "past the limit")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := model.Embed(ctx, []string{"send"})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestCloseIsSafeWhileEmbedding(t *testing.T) {
	t.Parallel()
	model := mustOpen(t, inFolder(t, tinyModel(t, 1)))
	want := mustEmbed(t, model, "send mail")
	var started, callers sync.WaitGroup
	for range 4 {
		started.Add(1)
		callers.Go(func() {
			got, err := model.Embed(t.Context(), []string{"send mail"})
			started.Done()
			for ; err == nil; got, err = model.Embed(t.Context(), []string{"send mail"}) {
				assert.Equal(t, want, got)
			}
			assert.ErrorContains(t, err, "closed")
		})
	}
	started.Wait()
	require.NoError(t, model.Close())
	callers.Wait()
}

func TestModelByNameHasItsFoldersIDAndOutlivesTheHub(t *testing.T) {
	files := tinyModel(t, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("/acme/tiny/resolve/{revision}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		content, found := files[r.PathValue("file")]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		fmt.Fprint(w, content)
	})
	hub := httptest.NewServer(mux)
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")

	byName := Options{Model: "acme/tiny", CacheDir: t.TempDir()}
	id := mustOpen(t, byName).ID()
	hub.Close()
	assert.Equal(t, id, mustOpen(t, byName).ID())
	assert.Equal(t, id, mustOpen(t, inFolder(t, files)).ID())
	assert.NotEqual(t, id, mustOpen(t, inFolder(t, tinyModel(t, 2))).ID())
	files["sentence_bert_config.json"] = `{"max_seq_length": 8}`
	assert.NotEqual(t, id, mustOpen(t, inFolder(t, files)).ID())
}

func TestModelsThatCannotRunAreRefusedWithAWayOut(t *testing.T) {
	t.Parallel()
	for _, c := range [][4]string{
		{"modules.json", "Transformer", "StaticEmbedding", "StaticEmbedding"},
		{"modules.json", "1_Pooling", "absent", "no such file"},
		{"1_Pooling/config.json", "false", "true", "cls_token"},
		{"config.json", `"bert"`, `"mpnet"`, "mpnet"},
		{"config.json", "gelu", "relu", "relu"},
		{"config.json", `heads": 2`, `heads": 0`, "below 1"},
		{"config.json", `heads": 2`, `heads": 3`, "not a multiple"},
		{"config.json", `layers": 2`, `layers": 2000000000`, "encoder.layer.2.attention.self.query.weight is missing"},
		{"config.json", "24", "32", "shape [24 16]"},
		{"config.json", `size": 6`, `size": 5`, "has 6 tokens"},
		{"sentence_bert_config.json", "12", "13", "max_seq_length 13"},
		{"tokenizer.json", "Unigram", "BPE", "BPE"},
		{"model.safetensors", "F32", "I32", "I32"},
	} {
		files := tinyModel(t, 1)
		files[c[0]] = strings.Replace(files[c[0]], c[1], c[2], 1)
		_, err := Open(t.Context(), inFolder(t, files))
		for _, want := range []string{c[3], Recommended, "--embedding-url"} {
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestCloneWithoutLFSIsNamed(t *testing.T) {
	t.Parallel()
	files := tinyModel(t, 1)
	files["model.safetensors"] = "version https://git-lfs.github.com/spec/v1\n"
	_, err := Open(t.Context(), inFolder(t, files))
	assert.ErrorContains(t, err, "git lfs pull")
}

func TestDamagedFilesGiveErrorsOrUnitVectors(t *testing.T) {
	t.Parallel()
	files := tinyModel(t, 1)
	options := inFolder(t, files)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(files))).Draw(t, "file")
		path, content := filepath.Join(options.Model, name), []byte(files[name])
		defer os.WriteFile(path, []byte(files[name]), 0o600) //nolint:errcheck // the same write is checked below
		at, cut := rapid.IntRange(0, len(content)-1).Draw(t, "at"), rapid.Bool().Draw(t, "cut")
		content[at] = rapid.Byte().Draw(t, "byte")
		if cut {
			content = content[:at]
		}
		require.NoError(t, os.WriteFile(path, content, 0o600))

		model, err := Open(t.Context(), options)
		if cut {
			require.ErrorContains(t, err, name)
		}
		if err != nil {
			return
		}
		defer model.Close()
		if v, err := model.Embed(t.Context(), []string{"send mail now"}); err == nil {
			require.InDelta(t, 1, dot(v[0], v[0]), 1e-6)
		}
	})
}

func TestLengthComesFromTheTokenizerWhenTheModelGivesNone(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("send mail mail ", 10)
	for tokenizerConfig, length := range map[string]int{
		`{"model_max_length": 8}`: 8, `{"model_max_length": 1000000000000000019884624838656}`: 12, `{}`: 12,
	} {
		old, current := tinyModel(t, 1), tinyModel(t, 1)
		old["sentence_bert_config.json"] = fmt.Sprintf(`{"max_seq_length": %d}`, length)
		current["sentence_bert_config.json"] = `{"transformer_task": "feature-extraction", "module_output_name": "token_embeddings"}`
		current["1_Pooling/config.json"] = `{"embedding_dimension": 16, "pooling_mode": "mean", "include_prompt": true}`
		current["tokenizer_config.json"] = tokenizerConfig
		assert.Equal(t, mustEmbed(t, mustOpen(t, inFolder(t, old)), text), mustEmbed(t, mustOpen(t, inFolder(t, current)), text))
	}
}

func TestPromptsAreUsed(t *testing.T) {
	t.Parallel()
	plain := mustOpen(t, inFolder(t, tinyModel(t, 1)))
	for config, want := range map[string]struct{ query, document string }{
		`{"prompts": {"query": "", "document": ""}, "default_prompt_name": null}`: {},
		`{"prompts": {"query": "send ", "document": ""}}`:                         {query: "send "},
		`{"prompts": {"query": "send ", "document": "", "passage": "mail "}}`:     {"send ", "mail "},
		`{"prompts": {"any": "mail "}, "default_prompt_name": "any"}`:             {"mail ", "mail "},
	} {
		files := tinyModel(t, 1)
		files["config_sentence_transformers.json"] = config
		model := mustOpen(t, inFolder(t, files))
		assert.Equal(t, mustEmbed(t, plain, want.document+"send", ""), mustEmbed(t, model, "send", ""), config)
		assert.Equal(t, want.document == "", model.ID() == plain.ID(), "stored vectors are kept unless they change: %s", config)
		query, err := model.EmbedQueries(t.Context(), []string{"send"})
		require.NoError(t, err)
		assert.Equal(t, mustEmbed(t, plain, want.query+"send"), query, config)
	}
	assert.Equal(t, "bert:f9e2fb39455e88f11bbf8778", plain.ID(), "the ID under which its vectors are stored")
}

func TestPromptMayBeLeftOutOfTheMean(t *testing.T) {
	t.Parallel()
	files := tinyModel(t, 1)
	files["config_sentence_transformers.json"] = `{"prompts": {"document": "send "}}`
	files["1_Pooling/config.json"] = `{"pooling_mode": "mean", "include_prompt": false}`
	model := mustOpen(t, inFolder(t, files)).(*local)
	want, err := model.model.Mean(t.Context(), []int32{0, 4, 5, 1}, 2) // <s> send | mail </s>
	require.NoError(t, err)
	require.NoError(t, normalize(want))
	assert.Equal(t, want, mustEmbed(t, model, "mail")[0])
}
