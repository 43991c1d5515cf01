package api_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
)

func TestDurationReadsDaysAndSeconds(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]time.Duration{
		`"90s"`: 90 * time.Second, `"60d"`: 1440 * time.Hour, `"1d12h"`: 36 * time.Hour, `"1.5d"`: 36 * time.Hour,
		`"0"`: 0, `3600`: time.Hour, `0.5`: 500 * time.Millisecond,
	} {
		var got api.Duration
		require.NoError(t, json.Unmarshal([]byte(text), &got), text)
		assert.Equal(t, want, time.Duration(got), text)
	}
}

func TestDurationRefusesTheRest(t *testing.T) {
	t.Parallel()
	for _, text := range []string{`""`, `"60"`, `"d"`, `"-1h"`, `"1d-1h"`, `"2w"`, `"999999d"`, `"99999d2000000h"`, `-5`, `true`} {
		assert.ErrorContains(t, json.Unmarshal([]byte(text), new(api.Duration)), "is not a duration", text)
	}
}

func TestDurationReadsWhatItWrites(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]time.Duration{1, time.Second, 24 * time.Hour}).Draw(t, "unit")
		want := api.Duration(unit) * api.Duration(rapid.IntRange(0, 36500).Draw(t, "count"))
		text, err := json.Marshal(want)
		require.NoError(t, err)
		var got api.Duration
		require.NoError(t, json.Unmarshal(text, &got))
		assert.Equal(t, want, got)
	})
}
