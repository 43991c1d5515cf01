package gateway

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/limits"
	"skillshub/internal/service/learning"
	"skillshub/internal/service/usage"
)

// These bound how large a caller or a skill can make a row of the call log.
const maxLoggedParams, maxLoggedCode, maxLoggedMessage, maxLoggedFaults = 16 << 10, 100, 500, 5

// count adds an outcome, if there is one, to a skill's health. latency is 0 if the skill was not called.
func (s *Service) count(caller access.Caller, t *target, outcome health.Outcome, latency time.Duration, failed []api.RecentError) {
	if outcome != "" {
		key := usage.Key{Caller: caller.ID, CallerName: caller.Name, Digest: t.release.Digest, Version: t.release.Version.Original()}
		s.Usage.Count(t.ID, key, outcome, latency, failed...)
	}
}

// countCacheHit counts a use of the skill, but no evidence about its release: the endpoint was not asked.
func (s *Service) countCacheHit(caller access.Caller, t *target) {
	s.Usage.Count(t.ID, usage.Key{Caller: caller.ID, CallerName: caller.Name, Version: t.release.Version.Original()}, health.Success, 0)
}

// teach tells discovery of a call that the chosen skill answered well. A fallback, a stale result and a replay teach nothing.
func (s *Service) teach(c *call, t *target, reply Reply, began time.Time) {
	served := reply.ServedBy != nil && reply.ServedBy.Tier == 1 && reply.ServedBy.Skill == t.String()
	if served && reply.Status == api.StatusOK && !reply.Stale && !reply.Replayed {
		s.Learning.Succeeded(learning.Success{Caller: c.caller.ID, Skill: t.Entry, Began: began, FoundBy: c.FoundBy, Indirect: c.indirect})
	}
}

// log adds a call to the call log and the metrics, and lets discovery learn from it.
func (s *Service) log(ctx context.Context, c *call, first *target, reply Reply) {
	elapsed, tier := time.Since(c.began), 1
	if reply.ServedBy != nil {
		tier = reply.ServedBy.Tier
	}
	s.Metrics.GatewayCalls.WithLabelValues(strconv.Itoa(reply.HTTPStatus), strconv.Itoa(tier)).Inc()

	row := api.Call{
		At: s.Now().Add(-elapsed).UTC(), RequestID: c.RequestID, TraceID: c.TraceID, Caller: c.caller.ID, CallerName: c.caller.Name,
		Skill: first.String(), Version: first.manifest.Version, Status: reply.Status, Code: truncateCode(reply.Code),
		HTTPStatus: reply.HTTPStatus, DurationMS: milliseconds(elapsed), Replayed: reply.Replayed,
		Attempts: append([]api.Attempt{}, c.attempts...),
	}
	if reply.Status != api.StatusOK && reply.Status != api.StatusInProgress {
		row.Message, row.Hook = c.loggedMessage(first, reply), reply.Hook
		if first.brokenHook != nil {
			row.Hook = cmp.Or(row.Hook, first.brokenHook.Hook)
		}
	}
	s.teach(c, first, reply, row.At)
	for i := range row.Attempts {
		row.Attempts[i].Code = truncateCode(row.Attempts[i].Code)
	}
	if s.LogParams && len(first.event.Params) > 0 {
		if params := c.redactedEvent(first).Params; len(params) <= maxLoggedParams {
			row.Params = params
		}
	}
	// A crash loses the batch, so a call that needs the database anyway stores its deliveries at once.
	if c.everClaimed && len(c.deliveries) > 0 {
		s.Usage.LogNow(ctx, c.deliveries, row)
	} else {
		s.Usage.Log(c.deliveries, row)
	}
}

// loggedMessage gives only the places and kinds of a schema's faults, because their messages quote params or a result.
func (c *call) loggedMessage(first *target, reply Reply) string {
	message := reply.Message
	if len(reply.Errors) > 0 {
		var places []string
		for _, fault := range reply.Errors[:min(len(reply.Errors), maxLoggedFaults)] {
			places = append(places, fault.Pointer+": "+fault.Code)
		}
		message = strings.Join(places, "; ")
	}
	// The clone lets a long message be freed while its row waits for the batch.
	return strings.Clone(limits.Cut(c.progressMessage(first, message), maxLoggedMessage))
}

func truncateCode(code string) string {
	if len(code) <= maxLoggedCode {
		return code
	}
	// Half a character would make an exporter refuse a whole batch of spans.
	return strings.ToValidUTF8(code[:maxLoggedCode], "") + "…"
}
