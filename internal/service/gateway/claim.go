package gateway

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/limits"
	"skillshub/internal/service/background"
)

const (
	// claimTTL is how long a repeat gets the first call's outcome.
	claimTTL = 24 * time.Hour
	// maxRepeats bounds the repeats of one request_id that wait for its first call. Each
	// polls the database, and too many would keep the first call from renewing its lease.
	maxRepeats = 32

	minClaimPoll, maxClaimPoll = 5 * time.Millisecond, 250 * time.Millisecond
	storeAttempts              = 3
)

type claimKey struct{ caller, name, requestID string }

// atMostOnce runs work at most once for a caller's request_id and a name, across replicas and crashes. A claim is
// never taken over: if its holder is gone, nobody can know whether the skill acted.
func (s *Service) atMostOnce(ctx context.Context, c *call, name string, work func(context.Context) (Reply, error)) (Reply, error) {
	if slices.Contains(c.claimed, name) {
		// A tier may be another version of the first, and must not wait for itself.
		return work(ctx)
	}
	claim := postgres.Claim{
		Caller: c.caller.ID, Target: name, RequestID: c.RequestID, Holder: rand.Text(), At: s.Now(),
		ParamsHash: roundedHash(c.Params), ExactHash: hashParams(c.Params),
	}
	key := claimKey{c.caller.ID, name, c.RequestID}
	if !s.repeats.Acquire(key) {
		c.effects.recordRepeat()
		return refusef(api.CodeRateLimited,
			"%d repeats of this request_id are already waiting for its first call: retry after the time in Retry-After", maxRepeats), nil
	}
	defer s.repeats.Release(key)
	// A caller who hangs up must not leave the call half made, or its outcome unrecorded.
	detached := context.WithoutCancel(ctx)
	for {
		won, err := s.Store.Claim(detached, claim, claimTTL, background.Lease)
		if err != nil {
			// The claim may have been stored, but nothing was sent.
			_ = s.Store.FinishClaim(detached, claim, nil)
			return Reply{}, err
		}
		if won {
			return s.runClaimed(detached, c, claim, work)
		}
		if reply, freed, err := s.awaitFirstCall(ctx, c, claim); !freed {
			if err == nil {
				c.effects.recordRepeat()
			}
			return reply, err
		}
	}
}

func (s *Service) runClaimed(ctx context.Context, c *call, claim postgres.Claim, work func(context.Context) (Reply, error)) (Reply, error) {
	s.holders.Store(claim.Holder, nil)
	defer s.holders.Delete(claim.Holder)
	c.claimed, c.everClaimed = append(c.claimed, claim.Target), true
	defer func() { c.claimed = c.claimed[:len(c.claimed)-1] }()

	before := c.effects
	reply, err := work(ctx)
	var outcome []byte
	if c.effects.sentSince(before) {
		if err != nil {
			s.Logger.WarnContext(ctx, "the hub failed after it had sent a call", "error", err)
			reply, err = refusef(api.CodeOutcomeUnknown,
				"the hub failed after it had sent the call: check whether it acted before you use a new request_id"), nil
		}
		reply.TraceID = c.TraceID
		c.effects.report(&reply, nil)
		outcome = encode(reply)
	}
	for attempt := 1; ; attempt++ {
		storeErr := s.writeWithDeliveries(ctx, c, func(ctx context.Context, store *postgres.Store) error {
			return store.FinishClaim(ctx, claim, outcome)
		})
		if storeErr == nil {
			break
		} else if attempt == storeAttempts {
			s.Logger.WarnContext(ctx, "an outcome was not stored; a repeat will find it unknown", "error", storeErr)
			break
		}
		background.Sleep(ctx, maxClaimPoll)
	}
	return reply, err
}

// awaitFirstCall waits for the outcome of the call that holds the claim. freed is true if that call gave it up.
func (s *Service) awaitFirstCall(ctx context.Context, c *call, claim postgres.Claim) (reply Reply, freed bool, err error) {
	// The first call may need this memory for its reply.
	limits.ReservationOf(ctx).End()
	for wait := minClaimPoll; ; wait = min(2*wait, maxClaimPoll) {
		first, err := s.Store.ReadClaim(ctx, claim)
		switch {
		case err != nil || first == nil:
			return Reply{}, err == nil, err
		case !sameParams(first, claim):
			return Reply{}, false, api.Problemf(api.CodeRequestIDReused,
				"the request_id %q was used with other params: give each new call its own", c.RequestID)
		case first.Outcome != nil:
			err := json.Unmarshal(first.Outcome, &reply)
			limits.CutFailure(&reply.Code, &reply.Message)
			reply.Replayed = true
			return reply, false, err
		case first.Lapsed:
			return refusef(api.CodeOutcomeUnknown,
				"the hub stopped during the first call with this request_id: check whether it acted before you use a new one"), false, nil
		case !c.deadline.IsZero() && time.Until(c.deadline) <= 0:
			return refusef(api.CodeSkillTimeout,
				"the first call with this request_id is still under way: repeat it to get its outcome"), false, nil
		case !background.Sleep(ctx, wait):
			return Reply{}, false, ctx.Err()
		}
	}
}

func (s *Service) renewClaims(ctx context.Context) error {
	var holders []string
	for holder := range s.holders.Range {
		holders = append(holders, holder.(string))
	}
	if len(holders) == 0 {
		return nil
	}
	return s.Store.RenewClaims(ctx, holders, background.Lease)
}

// encode leaves HTML unescaped, which could make a result six times larger.
func encode(reply any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // its raw parts were checked when they arrived
	return out.Bytes()
}
