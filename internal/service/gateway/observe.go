package gateway

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/hookrule"
)

// announce fires on_task_start, once for a call.
func (s *Service) announce(ctx context.Context, c *call, t *target) {
	if !c.announced {
		c.announced = true
		s.observe(ctx, c, api.EventTaskStart, t)
	}
}

// conclude fires on_task_end, and what a call that no skill saw has not fired yet.
func (s *Service) conclude(ctx context.Context, c *call, first *target, reply Reply) {
	// A repeat has begun only if it tried an idempotent tier again.
	if len(c.hooks.Observers) == 0 || reply.Replayed && !c.announced || reply.Status == api.StatusInProgress || first.event.Skill == nil {
		return
	}
	if !first.concealed {
		s.announce(ctx, c, first)
		s.conceal(ctx, c, first, &reply)
		s.observe(ctx, c, api.EventError, first)
	} else if shown := first.event.Error; shown == nil && reply.Status != api.StatusOK || shown != nil && shown.Code != reply.Code {
		// The outcome came from no tier of this call: it is a prompt, a repeat's or a failure of the hub's.
		s.conceal(ctx, c, first, &reply)
	}
	s.observe(ctx, c, api.EventTaskEnd, first)
}

func (s *Service) observe(ctx context.Context, c *call, event string, t *target) {
	if observers := c.hooks.Observers[event]; len(observers) > 0 {
		c.deliveries = append(c.deliveries, s.Hooks.Observe(ctx, observers, &t.event, c.shown(t))...)
	}
}

// shown returns a tier's event as observers and the log may see it.
func (c *call) shown(t *target) *hookrule.Event {
	if t.concealed {
		return &t.event
	}
	return c.hooks.RedactEarly(&t.event)
}

// alongside makes a write, if there is one, in one transaction with the call's deliveries so far.
func (s *Service) alongside(ctx context.Context, c *call, write func(context.Context, *postgres.Store) error) error {
	err := s.Store.Alongside(ctx, c.deliveries, write)
	if err == nil {
		c.deliveries = nil
	}
	return err
}

// stored returns what a tier's task must keep, for its hooks to run when it ends.
func (c *call) stored(t *target) postgres.TaskCall {
	kept := postgres.TaskCall{Event: t.event.Event}
	if c.first != nil && c.first != t {
		kept.First = &c.first.event.Event
	}
	return kept
}

// restore is the reverse of stored. t is nil if its skill is gone: hooks need only the events.
func (c *call) restore(t *target, kept postgres.TaskCall) {
	if c.first = t; t == nil {
		c.first = &target{}
	}
	c.first.event.Event = kept.Event
	if kept.First != nil {
		c.first = &target{event: hookrule.Event{Event: *kept.First}}
		c.first.event.Tier, c.first.event.TaskID = kept.Tier, kept.TaskID
	}
}

// redactProgress hides in a task's message what its tier's hooks, or the first tier's, would.
func (c *call) redactProgress(t *target, message string) string {
	if message == "" || len(c.hooks.After.Changes) == 0 {
		return message
	}
	if message = c.hooks.RedactProgress(&t.event, message); c.first != nil && c.first != t {
		return c.hooks.RedactProgress(&c.first.event, message)
	}
	return message
}
