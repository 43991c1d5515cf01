package logging

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

type writes chan string

func (w writes) Write(data []byte) (int, error) {
	w <- string(data)
	return len(data), nil
}

func TestALineGoesOutUnaskedWithItsRequestID(t *testing.T) {
	t.Parallel()
	out := make(writes, 1)
	New(NewBatch(out), false, slog.LevelInfo).InfoContext(WithRequestID(t.Context(), "r1"), "request", "path", "/a\nb")
	assert.Contains(t, <-out, `msg=request path="/a\nb" request_id=r1`)
}

func TestNoLineIsSplitOrLost(t *testing.T) {
	t.Parallel()
	const count = 500
	out, line := make(writes, count), strings.Repeat("x", 999)+"\n"
	batch := NewBatch(out)
	for range count {
		_, err := batch.Write([]byte(line))
		assert.NoError(t, err)
	}
	batch.Flush()
	total := 0
	for len(out) > 0 {
		written := <-out
		assert.Zero(t, len(written)%len(line))
		total += len(written)
	}
	assert.Equal(t, count*len(line), total)
}
