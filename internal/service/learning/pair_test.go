package learning

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
)

func TestWhichSearchesLedToACall(t *testing.T) {
	const called, other = 1, 2
	now := time.Now()
	ago := func(seconds int) time.Time { return now.Add(-time.Duration(seconds) * time.Second) }
	search := func(key string, seconds int, score float64, hits ...int64) postgres.Search {
		return postgres.Search{Key: key, At: ago(seconds), TopScore: score, Hits: hits}
	}
	met := func(seconds, metSeconds int) postgres.Search {
		return postgres.Search{At: ago(seconds), MetAt: ago(metSeconds), Hits: []int64{called}}
	}
	type log = []postgres.Search
	for name, c := range map[string]struct {
		searches      log
		foundBy, want string
	}{
		"a miss":                      {log{search("a", 5, 0)}, "", "a"},
		"one that found other skills": {log{search("a", 5, 0.8, other)}, "", "a"},
		"too long ago":                {log{search("a", 301, 0.8, called)}, "", ""},
		"after the call":              {log{search("a", -1, 0.8, called)}, "", ""},
		"reworded":                    {log{search("b", 5, 0.8, called), search("a", 9, 0.2, other)}, "", "b a"},
		"given up earlier":            {log{search("b", 5, 0.8, called), search("a", 90, 0)}, "", "b"},
		"two needs":                   {log{search("b", 5, 0.7, other), search("a", 9, 0.8, called)}, "", "a"},
		"two needs, and a repeat":     {log{search("b", 5, 0.7, other), met(9, 3)}, "", ""},
		"a miss after a call":         {log{search("b", 2, 0), met(9, 3)}, "", "b"},
		"asked twice":                 {log{search("a", 5, 0.8, called), search("a", 90, 0.8, called)}, "", "a a"},
		"many misses":                 {log{search("d", 1, 0), search("c", 2, 0), search("b", 3, 0), search("a", 4, 0)}, "", "d c b"},
		"named":                       {log{search("b", 5, 0.8, called), search("a", 9, 0.8, called)}, "a", "a"},
		"another was named":           {log{search("a", 5, 0.8, called)}, "z", ""},
	} {
		var keys []string
		for _, led := range ledTo(success{row: called, began: now, foundBy: c.foundBy}, c.searches) {
			keys = append(keys, led.Key)
		}
		assert.Equal(t, c.want, strings.Join(keys, " "), name)
	}
}

func TestQueueIsBoundedAndOutlastsAnOutage(t *testing.T) {
	var q queue[use]
	large := use{Request: strings.Repeat("a", maxQueued/4-itemBytes)}
	for range 6 {
		q.add(large)
	}
	require.Error(t, q.drain(nil, func([]use) error { return api.Problemf(api.CodeUnavailable, "away") }))
	assert.Equal(t, 4, q.count())
	assert.EqualValues(t, 2, q.dropped.Load())

	require.ErrorIs(t, q.drain(nil, func([]use) error { return assert.AnError }), assert.AnError)
	assert.EqualValues(t, 6, q.dropped.Load(), "a refused batch must not block the next")
	q.add(large)
	assert.Equal(t, 1, q.count())
}

func TestSmallVectorKeepsItsDirection(t *testing.T) {
	assert.InDeltaSlice(t, []float32{0.6, 0, -0.8}, expand(shrink([]float32{0.6, 0, -0.8})), 0.005)
	assert.Nil(t, expand(shrink([]float32{0, 0})))
}
