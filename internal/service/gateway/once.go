package gateway

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/background"
)

const (
	// remember is how long a repeat gets the first outcome.
	remember = 24 * time.Hour
	// maxRepeats bounds the repeats of one request_id that wait for its first call. Each
	// polls the database, and too many would keep the first call from renewing its lease.
	maxRepeats = 32

	firstLook, slowestLook = 5 * time.Millisecond, 250 * time.Millisecond
	settleAttempts         = 3
)

type claimKey struct{ caller, name, requestID string }

// once runs work at most once for a caller's request_id and a name, across
// replicas and crashes. A claim is never taken over: if its holder is gone,
// nobody can know whether the skill acted.
func (s *Service) once(ctx context.Context, c *call, name string, work func(context.Context) (Reply, error)) (Reply, error) {
	if slices.Contains(c.claimed, name) {
		// A tier may be another version of the first, and must not wait for itself.
		return work(ctx)
	}
	claim := postgres.Claim{Caller: c.caller.ID, Target: name, RequestID: c.RequestID, ParamsHash: hashParams(c.Params), Holder: rand.Text(), At: s.Now()}
	key := claimKey{c.caller.ID, name, c.RequestID}
	if !s.repeats.Acquire(key) {
		// The first call may have acted, so a claim around this one must stand.
		c.sent = true
		return refusef(api.CodeRateLimited,
			"%d repeats of this request_id are already waiting for its first call: retry after the time in Retry-After", maxRepeats), nil
	}
	defer s.repeats.Release(key)
	// A caller who hangs up must not leave the call half made, or its outcome unrecorded.
	steady := context.WithoutCancel(ctx)
	for {
		won, err := s.Store.Claim(steady, claim, remember, background.Lease)
		if err != nil {
			// The claim may have been stored, but nothing was sent.
			_ = s.Store.FinishClaim(steady, claim.Holder, nil)
			return Reply{}, err
		}
		if won {
			return s.hold(steady, c, claim, work)
		}
		if reply, freed, err := s.await(ctx, c, claim); !freed {
			// The first call may have acted, so a claim around this one must stand.
			c.sent = c.sent || err == nil
			return reply, err
		}
	}
}

func (s *Service) hold(ctx context.Context, c *call, claim postgres.Claim, work func(context.Context) (Reply, error)) (Reply, error) {
	s.holders.Store(claim.Holder, nil)
	defer s.holders.Delete(claim.Holder)
	c.claimed, c.recorded = append(c.claimed, claim.Target), true
	defer func() { c.claimed = c.claimed[:len(c.claimed)-1] }()

	sentBefore := c.sent
	c.sent = false
	reply, err := work(ctx)
	sent := c.sent
	c.sent = sent || sentBefore

	var outcome []byte
	if sent {
		if err != nil {
			s.Logger.WarnContext(ctx, "a call was sent, and then lost", "error", err)
			reply, err = refusef(api.CodeOutcomeUnknown, "the hub failed after it had sent the call: check whether it acted before you use a new request_id"), nil
		}
		reply.TraceID, reply.Acted = c.TraceID, reply.Acted || c.acted
		outcome = encode(reply)
	}
	for attempt := 1; ; attempt++ {
		trouble := s.alongside(ctx, c, func(ctx context.Context, store *postgres.Store) error {
			return store.FinishClaim(ctx, claim.Holder, outcome)
		})
		if trouble == nil {
			break
		} else if attempt == settleAttempts {
			s.Logger.WarnContext(ctx, "an outcome was not stored; a repeat will find it unknown", "error", trouble)
			break
		}
		background.Sleep(ctx, slowestLook)
	}
	return reply, err
}

// await waits for the call that holds a claim's place, and gives its outcome.
func (s *Service) await(ctx context.Context, c *call, claim postgres.Claim) (reply Reply, freed bool, err error) {
	for wait := firstLook; ; wait = min(2*wait, slowestLook) {
		first, err := s.Store.ReadClaim(ctx, claim)
		switch {
		case err != nil || first == nil:
			return Reply{}, err == nil, err
		case !bytes.Equal(first.ParamsHash, claim.ParamsHash):
			return Reply{}, false, api.Problemf(api.CodeRequestIDReused, "the request_id %q was used with other params: give each new call its own", c.RequestID)
		case first.Outcome != nil:
			err := json.Unmarshal(first.Outcome, &reply)
			reply.Replayed = true
			return reply, false, err
		case first.Lapsed:
			return refusef(api.CodeOutcomeUnknown, "the hub stopped during the first call with this request_id: check whether it acted before you use a new one"), false, nil
		case !c.deadline.IsZero() && time.Until(c.deadline) <= 0:
			return refusef(api.CodeSkillTimeout, "the first call with this request_id is still under way: repeat it to get its outcome"), false, nil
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

// hashParams ignores the order of keys and the spelling of strings, which a
// client's retry may change. Whole numbers keep every digit.
func hashParams(params []byte) []byte {
	canonical := jsontext.Value(slices.Clone(params))
	_ = canonical.Canonicalize(jsontext.CanonicalizeRawInts(false)) // on an error it is left as it was
	sum := sha256.Sum256(canonical)
	return sum[:]
}

// encode leaves HTML unescaped, which could make a result six times larger.
func encode(reply any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // its raw parts were checked when they arrived
	return out.Bytes()
}
