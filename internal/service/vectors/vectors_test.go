package vectors_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/search/embedding"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// topics is a bilingual model with one dimension for each subject.
var topics = [][]string{{"weather", "天气"}, {"flight", "航班"}, {"recipe", "菜谱"}, {"invoice", "发票"}, {"poem", "诗"}, {"stock", "股票"}}

func inputs(call hubtest.Call) []string {
	var request struct{ Input []string }
	_ = json.Unmarshal(call.Body, &request)
	return request.Input
}

func embed(w http.ResponseWriter, call hubtest.Call) {
	var data []map[string]any
	for i, text := range inputs(call) {
		vector := make([]float32, len(topics)+1)
		vector[len(topics)] = 0.1
		for dimension, words := range topics {
			if strings.Contains(text, words[0]) || strings.Contains(text, words[1]) {
				vector[dimension] = 1
			}
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	hubtest.Answer(http.StatusOK, map[string]any{"data": data})(w, call)
}

func using(t *testing.T, server *hubtest.Endpoint, model string, timeout time.Duration) hubtest.Option {
	t.Helper()
	embedder, err := embedding.Open(t.Context(), embedding.Options{URL: server.URL, Model: model})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, embedder.Close()) })
	return func(config *hub.Config) { config.Embedder, config.EmbeddingTimeout = embedder, timeout }
}

func publishTopics(h *hubtest.Hub) {
	for _, words := range topics {
		h.Publish(hubtest.Manifest("a/get_" + words[0]))
	}
}

func awaitVectors(t *testing.T, h *hubtest.Hub) {
	t.Helper()
	hubtest.Eventually(t, "no vectors are pending", func() bool {
		return strings.Contains(string(h.Get("/metrics").Body), "\nskillshub_embeddings_pending 0\n")
	})
}

func mode(h *hubtest.Hub, params string) string {
	return hubtest.Decode[api.Discovery](h.Get("/v1/skills/discover?" + params).Want(http.StatusOK)).Mode
}

func TestVectorsAreComputedOnceForEachModel(t *testing.T) {
	t.Parallel()
	server := hubtest.NewEndpoint(t).Play(embed)
	first := hubtest.Start(t, using(t, server, "one", time.Minute))
	publishTopics(first)
	awaitVectors(t, first)

	computed := len(server.Calls())
	second := first.Join(using(t, server, "one", time.Minute))
	awaitVectors(t, second)
	assert.Len(t, server.Calls(), computed, "the second replica reads them from the database")

	other := hubtest.NewEndpoint(t).Play(embed)
	upgraded := first.Join(using(t, other, "two", time.Minute))
	awaitVectors(t, upgraded)
	assert.NotEmpty(t, other.Calls())
	assert.Len(t, server.Calls(), computed)

	for _, h := range []*hubtest.Hub{first, second, upgraded} {
		require.NotEmpty(t, h.Find("明天的天气"))
		assert.Equal(t, "a/get_weather", h.Find("明天的天气")[0])
	}
	assert.Equal(t, api.ModeHybrid, mode(first, "q=weather"))
	assert.Equal(t, api.ModeLexical, mode(first, "q=weather&mode=lexical"))
}

func TestAFailingEmbedderCostsOnlyMeaning(t *testing.T) {
	t.Parallel()
	down := hubtest.Answer(http.StatusBadGateway, "no")
	slow := func(w http.ResponseWriter, call hubtest.Call) {
		if inputs(call)[0] == "weather" { // the job would wait for minutes
			hubtest.Hang(w, call)
		}
		down(w, call)
	}
	for name, trouble := range map[string]hubtest.Script{"down": down, "slow": slow} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := hubtest.NewEndpoint(t).Play(trouble)
			h := hubtest.Start(t, using(t, server, "one", 300*time.Millisecond))
			publishTopics(h)
			assert.Equal(t, api.ModeLexical, mode(h, "q=weather"))
			assert.Equal(t, []string{"a/get_weather"}, h.Find("weather"))
			assert.Contains(t, string(h.Get("/metrics").Body), "\nskillshub_embeddings_pending 6\n")

			server.Play(embed)
			awaitVectors(t, h)
			hubtest.Eventually(t, "queries are hybrid again", func() bool { return mode(h, "q=weather") == api.ModeHybrid })
		})
	}
}

// strict refuses what DashScope refuses, in its words, but with a lower limit on a text's length.
func strict(w http.ResponseWriter, call hubtest.Call) {
	refuse := func(message string) {
		problem := map[string]any{"code": "InvalidParameter", "message": "<400> InternalError.Algo.InvalidParameter: " + message}
		hubtest.Answer(http.StatusBadRequest, map[string]any{"error": problem})(w, call)
	}
	switch texts := inputs(call); {
	case len(texts) > 10:
		refuse("Value error, batch size is invalid, it should not be larger than 10.: input.contents")
	case slices.ContainsFunc(texts, func(text string) bool { return len(text) > 200 }):
		refuse("Range of input length should be [1, 200]")
	default:
		embed(w, call)
	}
}

func TestServerWithLimitsEmbedsEverySkill(t *testing.T) {
	t.Parallel()
	plain := hubtest.Start(t)
	publishTopics(plain)
	for i := range 12 {
		plain.Publish(hubtest.Manifest(fmt.Sprint("a/other_", i)))
	}
	plain.Publish(hubtest.Manifest("a/long").With("description", strings.Repeat("A long story. ", 30)))

	h := plain.Join(using(t, hubtest.NewEndpoint(t).Play(strict), "one", time.Minute))
	awaitVectors(t, h)
	for range 5 {
		assert.Equal(t, "a/get_weather", h.Find("天气" + strings.Repeat("啊", 500))[0])
	}
}

func TestModeIsLexicalUntilASkillHasAVector(t *testing.T) {
	t.Parallel()
	server := hubtest.NewEndpoint(t).Play(func(w http.ResponseWriter, call hubtest.Call) {
		if inputs(call)[0] == "weather" {
			embed(w, call)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	h := hubtest.Start(t, using(t, server, "one", time.Minute))
	publishTopics(h)
	assert.Equal(t, api.ModeLexical, mode(h, "q=weather"))
	server.Play(embed)
	awaitVectors(t, h)
	assert.Equal(t, api.ModeHybrid, mode(h, "q=weather"))
}

func TestARepeatedQueryIsEmbeddedOnce(t *testing.T) {
	t.Parallel()
	server := hubtest.NewEndpoint(t).Play(embed)
	h := hubtest.Start(t, using(t, server, "one", time.Minute))
	publishTopics(h)
	awaitVectors(t, h)

	for range 3 {
		assert.Equal(t, "a/get_weather", h.Find("天气")[0])
		assert.Equal(t, "a/get_flight", h.Find("航班")[0])
	}
	assert.Len(t, slices.DeleteFunc(server.Calls(), func(call hubtest.Call) bool { return inputs(call)[0] != "天气" }), 1)

	server.Play(hubtest.Answer(http.StatusBadGateway, "no"))
	assert.Equal(t, api.ModeHybrid, mode(h, "q=天气"), "a known query needs no embedder")
	assert.Equal(t, api.ModeLexical, mode(h, "q=poem"))
	server.Play(embed)
	assert.Equal(t, api.ModeHybrid, mode(h, "q=poem"), "a failure is not remembered")
}

func TestRetryAfterStopsAllRequests(t *testing.T) {
	t.Parallel()
	server := hubtest.NewEndpoint(t).Play(embed)
	h := hubtest.Start(t, using(t, server, "one", time.Minute))
	publishTopics(h)
	awaitVectors(t, h)

	before := len(server.Calls())
	server.Play(func(w http.ResponseWriter, _ hubtest.Call) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	for range 3 {
		assert.Equal(t, api.ModeLexical, mode(h, "q=weather"))
	}
	assert.Len(t, server.Calls(), before+1)
}
