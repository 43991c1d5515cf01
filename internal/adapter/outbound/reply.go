package outbound

import (
	"context"
	"io"
	"net/http"
	"time"

	"skillshub/api"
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

// Response is a reply whose body is still to be read.
type Response struct {
	*http.Response
	// Abort ends a read that is waiting, and gives up the connection.
	Abort func()

	caller context.Context
	clock  timeout
	read   int64
}

// Read reads the body within the call's memory reservation. The wait for memory is the hub's own
// delay, so it does not count against the endpoint.
func (r *Response) Read(into []byte) (int, error) {
	if r.read < limits.Negligible {
		into = into[:min(int64(len(into)), limits.Negligible-r.read)]
	}
	count, err := r.Body.Read(into)
	if r.read += int64(count); count > 0 && r.read == limits.Negligible {
		size := r.ContentLength
		if size < 0 || size > MaxReplyBytes {
			size = MaxReplyBytes
		}
		resume := r.clock.pause()
		if err := limits.ReservationOf(r.caller).ForReply(r.caller, size); err != nil {
			return count, err
		}
		resume()
	}
	return count, err
}

// ReadAll reads up to MaxReplyBytes+1 bytes, and reserves what decoding them will take.
func (r *Response) ReadAll() ([]byte, error) {
	reply, err := io.ReadAll(io.LimitReader(r, MaxReplyBytes+1))
	if err != nil {
		return nil, err
	}
	r.clock.Stop()
	return reply, limits.ReservationOf(r.caller).ForDecoding(context.WithoutCancel(r.caller), reply)
}

// TooLarge is the failure for a reply that is over a limit.
func TooLarge(limit int) *Failure {
	return Failf(api.ReasonNotProtocol, "the reply is over the limit of %d MiB; ask for less", max(limit>>20, 1))
}
