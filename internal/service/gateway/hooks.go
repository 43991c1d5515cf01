package gateway

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/service/hook"
)

// prepare gives a tier its own view of the call, as the set hooks leave it, and
// checks that against its schema.
func (s *Service) prepare(ctx context.Context, c *call, t *target) error {
	if t.event.Skill == nil {
		t.event.Event = api.Event{
			RequestID: c.RequestID, Tier: 1, Skill: hookrule.Describe(t.Skill, t.release, &t.manifest.Spec),
			Caller: hookrule.Identify(c.caller), Params: c.Params, Context: c.Context,
		}
		if c.first != nil {
			t.event.Params = c.first.hidden.JSON(c.Params)
		}
		if t.unready = s.Hooks.Change(ctx, &c.hooks.Before, &t.event); t.unready != nil {
			// They may still hold what the broken hook was to hide.
			t.event.SetParams(nil)
		}
		t.hidden, t.parks = t.event.Redactions, c.hooks.Parks(&t.event)
	}
	if t.unready != nil {
		return t.unready.Problem
	}
	return api.Refuse(api.CodeInvalidParam, t.manifest.Input.Validate(t.event.Params, "/params")...)
}

// pass takes one prepared tier through the guards, the cache, the skill and the
// hooks that follow it.
func (s *Service) pass(ctx context.Context, c *call, t *target, tier int) (r result, err error) {
	t.event.Tier, t.event.Asked = tier, c.asked
	s.announce(ctx, c, t)
	parks, stopped := s.Hooks.Guard(ctx, &c.hooks.Before, &t.event, c.resumed != "")
	c.asked, t.event.Asked = t.event.Asked, nil
	if parks == nil && c.resumed == "" {
		parks = c.hooks.Default(t.manifest.Category)
	}
	switch {
	case stopped != nil:
		r = result{Reply: refusalBy(stopped), unsent: true}
		c.attempts = append(c.attempts, api.Attempt{ServedBy: t.asTier(tier), Status: r.Status, Code: r.Code})
		s.conceal(ctx, c, t, &r.Reply)
		s.observe(ctx, c, api.EventError, t)
		return r, nil
	case parks != nil:
		r.Reply, err = s.park(ctx, c, t, parks)
		return r, err
	}

	if s.observe(ctx, c, api.EventBeforeCall, t); t.acts() && len(c.deliveries) > 0 {
		// An audit hook must hear of a call that acts, even if the hub dies in it.
		if err := s.alongside(ctx, c, nil); err != nil {
			return r, err
		}
	}
	if r, err = s.throughCache(ctx, c, t, tier); err == nil && r.Status != api.StatusInProgress {
		s.finish(ctx, c, t, &r.Reply)
	}
	return r, err
}

func (s *Service) throughCache(ctx context.Context, c *call, t *target, tier int) (result, error) {
	if len(c.hooks.Caches) == 0 {
		return s.attempt(ctx, c, t, tier)
	}
	slot := s.Hooks.Slot(ctx, c.hooks.Caches, &t.event, t.release.Digest, hashParams(t.event.Params))
	cached := func(value json.RawMessage, stale bool) (r result) {
		r.HTTPStatus, r.Status, r.Result, r.ServedBy, r.Cached, r.Stale = http.StatusOK, api.StatusOK, value, new(t.asTier(tier)), true, stale
		return r
	}
	if fresh := slot.Fresh(); fresh != nil {
		if len(c.attempts) > 0 {
			c.attempts = append(c.attempts, api.Attempt{ServedBy: t.asTier(tier), Status: api.StatusOK})
		}
		return cached(fresh, false), nil
	}
	r, err := s.attempt(ctx, c, t, tier)
	if err == nil && r.Status == api.StatusOK {
		slot.Keep(r.Result)
	} else if err == nil && failed(r.Reply) {
		if stale := slot.Stale(); stale != nil {
			return cached(stale, true), nil
		}
	}
	return r, err
}

// finish runs the hooks that follow a skill's last answer. They come before the
// answer is stored anywhere, so that a repeat or a poll finds it as redacted.
func (s *Service) finish(ctx context.Context, c *call, t *target, reply *Reply) {
	guards := c.hooks.After.Guards
	s.review(ctx, c, t, guards, reply)
	if first := c.first; first != nil && first != t {
		// The caller takes this for the first skill's answer.
		first.event.Tier, first.event.TaskID = t.event.Tier, t.event.TaskID
		s.review(ctx, c, first, slices.DeleteFunc(slices.Clone(guards), func(guard *hookrule.Hook) bool {
			asked, _ := guard.Fires(&t.event)
			return asked
		}), reply)
		show(t, *reply)
	}
	s.observe(ctx, c, api.EventAfterCall, t)
	s.observe(ctx, c, api.EventError, t)
}

func (s *Service) review(ctx context.Context, c *call, t *target, guards []*hookrule.Hook, reply *Reply) {
	if !s.conceal(ctx, c, t, reply) {
		return
	}
	if _, stopped := s.Hooks.Guard(ctx, &hookrule.Phase{Guards: guards}, &t.event, false); stopped != nil {
		withhold(t, reply, stopped)
	}
	reply.Result = t.event.Result
}

// conceal adds a reply to the tier's event, and redacts both. It reports false if
// a broken hook made it withhold the reply.
func (s *Service) conceal(ctx context.Context, c *call, t *target, reply *Reply) bool {
	t.concealed = true
	show(t, *reply)
	if stopped := s.Hooks.Change(ctx, &c.hooks.After, &t.event); stopped != nil {
		t.event.SetParams(nil)
		withhold(t, reply, stopped)
		return false
	}
	if reply.Result = t.event.Result; t.event.Error != nil {
		reply.Message = t.event.Error.Message
	}
	if len(t.event.Redactions) > 0 && reply.Code == string(api.CodeBadOutput) {
		// They quote the result.
		reply.Errors = nil
	}
	return true
}

func show(t *target, reply Reply) {
	t.event.SetResult(reply.Result)
	if t.event.Error = nil; reply.Status != api.StatusOK {
		t.event.Error = &api.EventFailure{Code: reply.Code, Message: reply.Message}
	}
}

func withhold(t *target, reply *Reply, stopped *hook.Stop) {
	servedBy := reply.ServedBy
	*reply = refusalBy(stopped)
	reply.ServedBy = servedBy
	show(t, *reply)
}

func refusalBy(stopped *hook.Stop) Reply {
	reply := Refusal(stopped.Problem)
	reply.Stopped, reply.RetryAfter = true, int(math.Ceil(stopped.RetryAfter.Seconds()))
	return reply
}
