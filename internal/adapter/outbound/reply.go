package outbound

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"skillshub/internal/domain/limits"
)

// timeout cancels a request when its time is up. Unlike a context's deadline, it can be paused.
type timeout struct {
	*time.Timer
	ends time.Time
}

func (t timeout) pause() (resume func()) {
	t.Stop()
	left := time.Until(t.ends)
	return func() { t.Reset(left) }
}

// readReply reads a body within the call's memory reservation, and reserves what decoding it will take. The wait for
// memory is the hub's own delay, so it does not count against the endpoint.
func readReply(ctx context.Context, response *http.Response, clock timeout) ([]byte, error) {
	memory, body := limits.ReservationOf(ctx), io.LimitReader(response.Body, MaxReplyBytes+1)
	reply, err := io.ReadAll(io.LimitReader(body, limits.Negligible))
	if err == nil && len(reply) == limits.Negligible {
		size := response.ContentLength
		if size < 0 || size > MaxReplyBytes {
			size = MaxReplyBytes
		}
		resume := clock.pause()
		if err := memory.ForReply(ctx, size); err != nil {
			return nil, err
		}
		resume()
		reply, err = io.ReadAll(io.MultiReader(bytes.NewReader(reply), body))
	}
	if err != nil {
		return nil, err
	}
	clock.Stop()
	return reply, memory.ForDecoding(context.WithoutCancel(ctx), reply)
}
