package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"net/http"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/limits"
	"skillshub/internal/service/hook"
)

// prepare builds a tier's event, runs the set and redact hooks on it, and validates the params that result.
func (s *Service) prepare(ctx context.Context, c *call, t *target) error {
	// A fallback tier is prepared after the call has given up its memory to wait for a skill.
	if err := limits.ReservationOf(ctx).ForDecoding(ctx, c.Params); err != nil {
		return err
	}
	if !t.prepared {
		t.prepared = true
		t.event.Event = api.Event{RequestID: c.RequestID, Tier: 1, Caller: hookrule.Identify(c.caller), Params: c.Params, Context: c.Context}
		if len(c.hooks.Stored) > 0 {
			t.describe()
		}
		if c.first != nil {
			t.event.Params = c.first.redactions.JSON(c.Params)
		}
		if t.brokenHook = s.Hooks.Change(ctx, &c.hooks.Before, &t.event); t.brokenHook != nil {
			// The params may still hold what the broken hook should have redacted.
			t.event.SetParams(nil)
		}
		t.redactions = t.event.Redactions
		t.parks = c.hooks.Default(t.category()) != nil || t.event.Skill != nil && c.hooks.Parks(&t.event)
	}
	if t.brokenHook != nil {
		return t.brokenHook.Problem
	}
	t.event.FreeDecoded()
	return api.Refuse(api.CodeInvalidParam, t.manifest.Input.Validate(t.event.Params, "/params")...)
}

// runTier takes a prepared tier through the guards, the cache, the skill and the after hooks.
func (s *Service) runTier(ctx context.Context, c *call, t *target, tier int) (r result, err error) {
	t.event.Tier, t.event.Asked = tier, c.asked
	s.runStartHooks(ctx, c, t)
	parks, stopped := s.Hooks.Guard(ctx, &c.hooks.Before, &t.event, c.approvedTask != "")
	c.asked, t.event.Asked = t.event.Asked, nil
	if parks == nil && c.approvedTask == "" {
		parks = c.hooks.Default(t.category())
	}
	switch {
	case stopped != nil:
		r = result{Reply: refusalBy(stopped)}
		c.attempts = append(c.attempts, api.Attempt{ServedBy: t.asTier(tier), Status: r.Status, Code: r.Code})
		s.redactReply(ctx, c, t, &r.Reply)
		s.observe(ctx, c, api.EventError, t)
		return r, nil
	case parks != nil:
		r.Reply, err = s.park(ctx, c, t, parks)
		return r, err
	}

	if s.observe(ctx, c, api.EventBeforeCall, t); t.acts() && len(c.deliveries) > 0 {
		// An audit hook must hear of a call that may act, even if the hub dies during the call.
		if err := s.writeWithDeliveries(ctx, c, nil); err != nil {
			return r, err
		}
	}
	if r, err = s.throughCache(ctx, c, t, tier); err == nil && r.Status != api.StatusInProgress {
		s.runAfterHooks(ctx, c, t, &r.Reply)
	}
	return r, err
}

func (s *Service) throughCache(ctx context.Context, c *call, t *target, tier int) (result, error) {
	if len(c.hooks.Caches) == 0 {
		return s.attempt(ctx, c, t, tier)
	}
	slot := s.Hooks.Slot(ctx, c.hooks.Caches, &t.event, t.release.Digest, hashParams(t.event.Params))
	cached := func(value json.RawMessage, stale bool) (r result) {
		r.HTTPStatus, r.Status = http.StatusOK, api.StatusOK
		r.Result, r.Content = fromCache(t, value)
		r.ServedBy, r.Cached, r.Stale = new(t.asTier(tier)), true, stale
		return r
	}
	if fresh := slot.Fresh(); fresh != nil {
		if len(c.attempts) > 0 {
			c.attempts = append(c.attempts, api.Attempt{ServedBy: t.asTier(tier), Status: api.StatusOK})
		}
		s.countCacheHit(c.caller, t)
		return cached(fresh, false), nil
	}
	r, err := s.attempt(ctx, c, t, tier)
	if err == nil && r.Status == api.StatusOK {
		slot.Keep(cacheValue(r.Reply))
	} else if err == nil && failed(r.Reply) {
		if stale := slot.Stale(); stale != nil {
			return cached(stale, true), nil
		}
	}
	return r, err
}

// runAfterHooks runs the hooks on a skill's final answer. They run before the answer is stored anywhere, so a repeat
// or a poll finds it already redacted.
func (s *Service) runAfterHooks(ctx context.Context, c *call, t *target, reply *Reply) {
	guards := c.hooks.After.Guards
	s.checkReply(ctx, c, t, guards, reply)
	if first := c.first; first != nil && first != t {
		// To the caller this is the first skill's answer, so that skill's hooks apply too. No guard runs twice.
		first.event.Tier, first.event.TaskID = t.event.Tier, t.event.TaskID
		first.event.Asked = t.event.Asked
		if reply.Stopped {
			// Asked lacks the guard that withheld the reply, and those after it.
			guards = slices.DeleteFunc(slices.Clone(guards), func(guard *hookrule.Hook) bool {
				fires, _ := guard.Fires(&t.event)
				return fires
			})
		}
		s.checkReply(ctx, c, first, guards, reply)
		setReply(t, *reply)
	}
	if len(reply.Message) > limits.MaxMessage {
		// It is cut last, because a redaction would not match half of a secret.
		reply.Message = limits.Cut(reply.Message, limits.MaxMessage)
		setReply(t, *reply)
		setReply(cmp.Or(c.first, t), *reply)
	}
	s.observe(ctx, c, api.EventAfterCall, t)
	s.observe(ctx, c, api.EventError, t)
}

func (s *Service) checkReply(ctx context.Context, c *call, t *target, guards []*hookrule.Hook, reply *Reply) {
	if !s.redactReply(ctx, c, t, reply) {
		return
	}
	if _, stopped := s.Hooks.Guard(ctx, &hookrule.Phase{Guards: guards}, &t.event, false); stopped != nil {
		withhold(t, reply, stopped)
	}
	setResult(reply, &t.event)
}

// redactReply adds a reply to the tier's event, and redacts both. It reports false if a broken hook withheld it.
func (s *Service) redactReply(ctx context.Context, c *call, t *target, reply *Reply) bool {
	if len(c.hooks.Stored) > 0 {
		// The skill may have acted, so the hooks run even if the wait fails.
		_ = limits.ReservationOf(ctx).ForDecoding(context.WithoutCancel(ctx), t.event.Params, reply.Result)
	}
	t.replyRedacted = true
	setReply(t, *reply)
	if stopped := s.Hooks.Change(ctx, &c.hooks.After, &t.event); stopped != nil {
		t.event.SetParams(nil)
		withhold(t, reply, stopped)
		return false
	}
	if setResult(reply, &t.event); t.event.Error != nil {
		reply.Message = t.event.Error.Message
	}
	if len(t.event.Redactions) > 0 && reply.Code == string(api.CodeBadOutput) {
		// The schema errors quote the result.
		reply.Errors = nil
	}
	return true
}

func setReply(t *target, reply Reply) {
	t.event.SetResult(reply.Result)
	if t.event.Error = nil; reply.Status != api.StatusOK {
		t.event.Error = &api.EventFailure{Code: reply.Code, Message: reply.Message}
	}
}

func withhold(t *target, reply *Reply, stopped *hook.Stop) {
	servedBy := reply.ServedBy
	*reply = refusalBy(stopped)
	reply.ServedBy = servedBy
	setReply(t, *reply)
}

func refusalBy(stopped *hook.Stop) Reply {
	reply := Refusal(stopped.Problem)
	reply.Stopped, reply.Hook, reply.RetryAfter = true, stopped.Hook, int(math.Ceil(stopped.RetryAfter.Seconds()))
	return reply
}
