package gateway

import (
	"context"
	"net/http"
	"slices"
	"time"

	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// tier is a skill, with its place in the chain.
type tier struct {
	*target
	number int
}

// chain tries the first tier and, while they fail, the rest.
func (s *Service) chain(ctx context.Context, c *call, first *target, alternates []*target) (Reply, error) {
	c.first = first
	reply, err := s.try(ctx, c, tier{first, 1})
	if err != nil || !failed(reply) || len(alternates)+len(c.steps()) == 0 {
		return reply, err
	}

	tiers := s.plan(ctx, c, first, alternates)
	if c.deadline.IsZero() {
		// The fallback tiers share the time that the slowest of them may take.
		var longest time.Duration
		for _, next := range tiers {
			longest = max(longest, next.timeout())
		}
		c.deadline = c.began.Add(min(first.timeout()+longest, maxTimeout))
	}

	rest := func(ctx context.Context) (Reply, error) { return s.fallBack(ctx, c, tiers, reply) }
	if len(c.claimed) == 0 && slices.ContainsFunc(tiers, tier.needsClaim) {
		// Without this claim, a repeat could stop at another tier than the first call did, and both tiers would act.
		return s.atMostOnce(ctx, c, first.Key(), rest)
	}
	return rest(ctx)
}

// fallBack goes on from the first tier's failed reply.
func (s *Service) fallBack(ctx context.Context, c *call, tiers []tier, reply Reply) (Reply, error) {
	for _, next := range tiers {
		if c.effects.mayHaveActed || !failed(reply) || time.Until(c.deadline) <= 0 {
			break
		}
		answer, err := s.try(ctx, c, next)
		if err != nil {
			return Reply{}, err
		}
		// A tier whose guards refused the call is skipped.
		if !answer.Stopped || answer.ServedBy != nil {
			reply = answer
		}
	}
	if failed(reply) && endsInPrompt(c.steps()) {
		reply = promptTier(c, c.first, tiers)
	}
	if !reply.Replayed {
		reply.Attempts = c.attempts
	}
	return reply, nil
}

// failed is false for a refusal, a skill's or a hook's: another skill would only hide the answer.
func failed(reply Reply) bool {
	return !reply.Stopped && (reply.HTTPStatus >= http.StatusInternalServerError || reply.HTTPStatus == http.StatusTooManyRequests)
}

// try runs a tier. One that is not idempotent gets a claim in its own name, so that it runs once whether it is reached
// directly, by capability or as a fallback.
func (s *Service) try(ctx context.Context, c *call, next tier) (Reply, error) {
	attempt := func(ctx context.Context) (Reply, error) {
		r, err := s.runTier(ctx, c, next.target, next.number)
		return r.Reply, err
	}
	if !next.needsClaim() {
		return attempt(ctx)
	}
	before := c.effects
	reply, err := s.atMostOnce(ctx, c, next.Key(), attempt)
	c.effects.recordClaimedTier(before)
	return reply, err
}

// plan resolves the fallback steps with the caller's rights, but beyond its toolset. It skips a step that is hidden, missing
// or would refuse the params. A fallback's own fallbacks are not followed.
func (s *Service) plan(ctx context.Context, c *call, first *target, alternates []*target) (tiers []tier) {
	add := func(number int, candidates ...*target) {
		for _, t := range candidates {
			if !t.is(first) && !slices.ContainsFunc(tiers, func(planned tier) bool { return planned.is(t) }) {
				tiers = append(tiers, tier{t, number})
			}
		}
	}
	add(1, alternates...)
	defer func(confined access.Caller) { c.caller = confined }(c.caller)
	c.caller = c.caller.BeyondToolsets()
	for i, step := range first.manifest.Fallback {
		if step.Capability != "" {
			providers, _ := s.providers(ctx, c, step.Capability, access.Trusted(first.Settings()), first.Row)
			add(i+2, providers...)
		} else if wanted, err := skill.ParseDependency(step.Skill); err == nil {
			if t, err := s.route(ctx, c, s.Catalog.Successor(c.caller, wanted)); err == nil && s.prepare(ctx, c, t) == nil {
				add(i+2, t)
			}
		}
	}
	return tiers
}
