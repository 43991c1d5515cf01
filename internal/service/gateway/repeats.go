package gateway

import (
	"sync"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
)

// maxRepeats bounds the repeats of one request_id that wait for its first call.
// Each polls the database, where a crowd would keep that call from renewing its lease.
const maxRepeats = 32

// repeats counts the calls with each request_id on this replica, the first among them.
type repeats struct {
	mu      sync.Mutex
	waiting map[[3]string]int
}

// join counts a call until leave is called.
func (r *repeats) join(claim postgres.Claim) (leave func(), err error) {
	key := [3]string{claim.Caller, claim.Target, claim.RequestID}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.waiting[key] > maxRepeats {
		return nil, api.Problemf(api.CodeRateLimited, "%d repeats of this request_id already wait for its first call: repeat it after Retry-After", maxRepeats)
	}
	if r.waiting == nil {
		r.waiting = map[[3]string]int{}
	}
	r.waiting[key]++
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.waiting[key]--; r.waiting[key] == 0 {
			delete(r.waiting, key)
		}
	}, nil
}
