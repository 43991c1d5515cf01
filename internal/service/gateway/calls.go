package gateway

import (
	"cmp"
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

const (
	defaultRetention = 7 * 24 * time.Hour
	pruneInterval    = 10 * time.Minute
)

// CallQuery narrows the call log. An empty field matches any call.
type CallQuery struct {
	RequestID, TraceID, Skill string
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
	// So that a caller finds the call that it has just made here.
	if err := s.flush(ctx); err != nil {
		return api.Page[api.Call]{}, err
	}
	filter := postgres.CallFilter{Caller: caller.ID, RequestID: query.RequestID, TraceID: query.TraceID, Skill: query.Skill, Before: before, Most: window.Limit + 1}
	if caller.Has(api.ScopeAdmin) {
		filter.Within = caller.Namespaces
	}
	calls, err := s.Store.Calls(ctx, filter)
	for _, call := range calls {
		for i, attempt := range call.Attempts {
			// Another caller may have fallen back on a skill that this one cannot see.
			if id, _ := skill.ParseID(attempt.Skill); s.Catalog.Visible(caller, id) == nil {
				call.Attempts[i].Skill, call.Attempts[i].Version = "", ""
			}
		}
	}
	return page.Numbered(window, calls, func(call api.Call) int64 { return call.ID }), err
}

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune_calls" }

// AddJobs schedules the pruning of calls, tasks and request ids.
func (s *Service) AddJobs(jobs *postgres.Jobs) {
	postgres.Every(jobs, pruneInterval, pruneJob{}, s.Prune)
}

// Prune deletes the calls, ended tasks and request ids that have had their time.
func (s *Service) Prune(ctx context.Context) error {
	now, retention := s.Now(), cmp.Or(s.Retention, defaultRetention)
	// A task outlives the request_id whose repeat would point at it.
	return s.Store.PruneGateway(ctx, now.Add(-retention), now.Add(-max(retention, taskLimit+remember)), now.Add(-remember))
}
