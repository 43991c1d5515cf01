package usage

import (
	"context"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/hook"
)

const (
	// maxBufferedBytes bounds what waits while the database is unreachable. Beyond it, rows
	// and deliveries are dropped and counted in the metrics. Health keeps only sums, and loses nothing.
	maxBufferedBytes = 64 << 20
	// rowOverhead is about the size of a row or a delivery, without its params or body.
	rowOverhead = 512
)

// Log adds calls to the next batch, with the webhook deliveries that they caused.
func (s *Service) Log(deliveries []river.JobArgs, rows ...api.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, delivery := range deliveries {
		if s.bufferedBytes >= maxBufferedBytes {
			s.countDropped(0, 1)
			continue
		}
		s.deliveries = append(s.deliveries, delivery)
		s.bufferedBytes += rowOverhead + len(delivery.(hook.Delivery).Body)
	}
	for _, row := range rows {
		if s.bufferedBytes >= maxBufferedBytes {
			s.countDropped(1, 0)
			continue
		}
		s.rows = append(s.rows, row)
		s.bufferedBytes += rowOverhead + len(row.Params) + len(row.Message)
	}
}

// LogNow is Log for deliveries that a crash must not lose. If the write fails, they join the batch.
func (s *Service) LogNow(ctx context.Context, deliveries []river.JobArgs, row api.Call) {
	if s.writeLog(context.WithoutCancel(ctx), deliveries, row) != nil {
		s.Log(deliveries, row)
	}
}

func (s *Service) writeLog(ctx context.Context, deliveries []river.JobArgs, rows ...api.Call) error {
	return s.Store.Alongside(ctx, deliveries, func(ctx context.Context, store *postgres.Store) error { return store.LogCalls(ctx, rows) })
}

// CallQuery narrows the call log. An empty field matches any call.
type CallQuery struct {
	RequestID, TraceID, Skill string
	// Caller is an id or a name.
	Caller string
	Failed bool
}

// Calls pages through the call log, newest first: the caller's own calls, and
// all those to the namespaces that it administers.
func (s *Service) Calls(ctx context.Context, caller access.Caller, query CallQuery, request page.Request) (api.Page[api.Call], error) {
	if err := caller.Require(api.ScopeRead); err != nil {
		return api.Page[api.Call]{}, err
	}
	window, before, err := request.OpenNewestFirst("calls")
	if err != nil {
		return api.Page[api.Call]{}, err
	}
	// A caller expects to find the call that it has just made on this replica.
	if err := s.flush(ctx); err != nil {
		return api.Page[api.Call]{}, err
	}
	filter := postgres.CallFilter{
		Caller: caller.ID, RequestID: query.RequestID, TraceID: query.TraceID, Skill: query.Skill, Before: before, Most: window.Limit + 1,
		MadeBy: query.Caller, Failed: query.Failed,
	}
	if caller.Has(api.ScopeAdmin) {
		filter.Within = caller.Namespaces
	}
	calls, err := s.Store.Calls(ctx, filter)
	for at, call := range calls {
		for i, attempt := range call.Attempts {
			// Another caller may have fallen back on a skill that this one cannot see.
			if id, _ := skill.ParseID(attempt.Skill); s.Catalog.Visible(caller, id) == nil {
				call.Attempts[i].Skill, call.Attempts[i].Version = "", ""
				calls[at].Message, calls[at].Hook = "", ""
			}
		}
	}
	return page.Numbered(window, calls, func(call api.Call) int64 { return call.ID }), err
}
