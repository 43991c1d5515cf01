package gateway

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/limits"
)

// runStartHooks fires on_task_start, once for a call.
func (s *Service) runStartHooks(ctx context.Context, c *call, t *target) {
	if !c.started {
		c.started = true
		s.observe(ctx, c, api.EventTaskStart, t)
	}
}

// runEndHooks fires on_task_end. For a call that reached no skill, it fires the skipped events first.
func (s *Service) runEndHooks(ctx context.Context, c *call, first *target, reply Reply) {
	// A repeat has fired on_task_start only if it tried an idempotent tier again.
	onlyReplayed := reply.Replayed && !c.started
	if len(c.hooks.Observers) == 0 || onlyReplayed || reply.Status == api.StatusInProgress || first.event.Skill == nil {
		return
	}
	if !first.replyRedacted {
		s.runStartHooks(ctx, c, first)
		s.redactReply(ctx, c, first, &reply)
		s.observe(ctx, c, api.EventError, first)
	} else if seen := first.event.Error; seen == nil && reply.Status != api.StatusOK || seen != nil && seen.Code != reply.Code {
		// No tier of this call gave the outcome: it is a prompt, a replay or the hub's own failure.
		s.redactReply(ctx, c, first, &reply)
	}
	s.observe(ctx, c, api.EventTaskEnd, first)
}

func (s *Service) observe(ctx context.Context, c *call, event string, t *target) {
	if observers := c.hooks.Observers[event]; len(observers) > 0 {
		c.deliveries = append(c.deliveries, s.Hooks.Observe(ctx, observers, &t.event, c.redactedEvent(t))...)
	}
}

// redactedEvent returns a tier's event as observers and the log may see it.
func (c *call) redactedEvent(t *target) *hookrule.Event {
	if t.replyRedacted {
		return &t.event
	}
	return c.hooks.RedactEarly(&t.event)
}

// writeWithDeliveries queues the call's deliveries so far, in one transaction with write, which may be nil.
func (s *Service) writeWithDeliveries(ctx context.Context, c *call, write func(context.Context, *postgres.Store) error) error {
	err := s.Store.Alongside(ctx, c.deliveries, write)
	if err == nil {
		c.deliveries = nil
	}
	return err
}

// toStored returns what a tier's task must keep, so that its hooks can run when it ends.
func (c *call) toStored(t *target) postgres.TaskCall {
	t.describe()
	kept := postgres.TaskCall{Event: t.event.Event, Delegated: c.caller.Delegation != nil, Indirect: c.indirect}
	if c.first == nil || c.first == t {
		kept.FoundBy = c.FoundBy
	} else {
		c.first.describe()
		kept.First = &c.first.event.Event
	}
	return kept
}

// restore is the reverse of toStored. t is nil if its skill was purged: hooks need only the events.
func (c *call) restore(t *target, kept postgres.TaskCall) {
	if c.first = t; t == nil {
		c.first = &target{}
	}
	c.first.event.Event, c.FoundBy, c.indirect = kept.Event, kept.FoundBy, kept.Indirect
	if kept.First != nil {
		c.first = &target{event: hookrule.Event{Event: *kept.First}}
		c.first.event.Tier, c.first.event.TaskID = kept.Tier, kept.TaskID
	}
}

// progressMessage redacts a task's message, and then cuts it.
func (c *call) progressMessage(t *target, message string) string {
	return limits.Cut(c.redactText(t, message), limits.MaxMessage)
}

// redactText applies to a skill's words the redactions of its tier and those of the first tier.
func (c *call) redactText(t *target, message string) string {
	if message != "" && len(c.hooks.After.Changes) > 0 {
		if message = c.hooks.RedactProgress(&t.event, message); c.first != nil && c.first != t {
			message = c.hooks.RedactProgress(&c.first.event, message)
		}
	}
	return message
}
