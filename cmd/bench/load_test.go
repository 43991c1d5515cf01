package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneRefusalFailsTheRun(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	l := load{calls: searchCalls([]query{{Text: "rain"}}, lexical), url: serveForTest(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 50 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})}
	_, err := l.run(t.Context(), time.Minute)
	require.ErrorContains(t, err, "answered 429, not 200")
}

func TestOnlyMarkedRepliesCount(t *testing.T) {
	t.Parallel()
	l := load{calls: searchCalls([]query{{Text: "rain"}}, hybrid), url: serveForTest(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, lexical)
	})}
	got, err := l.run(t.Context(), time.Millisecond)
	require.NoError(t, err)
	assert.Positive(t, got.perSecond)

	l.mark = []byte(hybrid)
	got, err = l.run(t.Context(), time.Millisecond)
	require.NoError(t, err)
	assert.Zero(t, got.perSecond)
	assert.InDelta(t, 1, got.unmarked, 0)
}

func TestAChunkedReplyIsReadToItsEnd(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	l := load{calls: searchCalls([]query{{Text: "rain"}}, lexical), required: []byte("end")}
	l.url = serveForTest(t, func(w http.ResponseWriter, _ *http.Request) {
		if fmt.Fprint(w, strings.Repeat("x", 100_000)); requests.Add(1) != 50 {
			fmt.Fprint(w, "end")
		}
	})
	_, err := l.run(t.Context(), time.Minute)
	require.ErrorContains(t, err, "answered without end")
	assert.GreaterOrEqual(t, requests.Load(), int64(50))
}
