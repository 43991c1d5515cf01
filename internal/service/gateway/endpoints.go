package gateway

import (
	"cmp"
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/sony/gobreaker/v2"

	"skillshub/api"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/limits"
)

const (
	defaultMaxConcurrent = 128
	defaultBreakerPause  = 5 * time.Second
	// tripAfter failures in a row open a breaker.
	tripAfter   = 5
	maxBreakers = 1 << 14
)

var (
	errBroken    = errors.New("the endpoint is broken")
	errNoVerdict = errors.New("the call says nothing about the endpoint")
)

// endpoints keeps one slow or broken skill from using up the gateway.
type endpoints struct {
	pause time.Duration

	inFlight limits.KeyedCounter[line]
	// A release has its own breaker, so a bad canary cannot shut out the current
	// version on the same URL.
	breakers *lru.Cache[line, *gobreaker.TwoStepCircuitBreaker[struct{}]]
}

// line is a URL as one skill or release uses it. Were the URL alone the key, a
// stranger could publish it too, and spend its owner's share.
type line struct{ url, user string }

func newEndpoints(most int, pause time.Duration) *endpoints {
	e := &endpoints{pause: cmp.Or(pause, defaultBreakerPause)}
	e.inFlight.Max = cmp.Or(most, defaultMaxConcurrent)
	e.breakers, _ = lru.New[line, *gobreaker.TwoStepCircuitBreaker[struct{}]](maxBreakers) // fails only for a size below 1
	return e
}

// enter lets a call through, or answers for the endpoint at once.
func (e *endpoints) enter(t *target) (leave func(result), refused *result) {
	place := line{t.release.Endpoint, t.Key()}
	if !e.inFlight.Acquire(place) {
		return nil, &result{unsent: true, Reply: refusef(api.CodeSkillBusy, "%s already has %d calls under way: try again shortly", t.ID, e.inFlight.Max)}
	}
	report, err := e.breaker(line{t.release.Endpoint, t.release.Digest}).Allow()
	if err != nil {
		e.inFlight.Release(place)
		return nil, &result{unsent: true, outcome: health.Failure,
			Reply: refusef(api.CodeCircuitOpen, "%s failed %d times in a row, and is left alone for %s: try again then", t.ID, tripAfter, e.pause)}
	}
	return func(r result) {
		e.inFlight.Release(place)
		switch {
		case r.broken:
			report(errBroken)
		case r.outcome == "":
			report(errNoVerdict)
		default:
			report(nil)
		}
	}, nil
}

func (e *endpoints) breaker(release line) *gobreaker.TwoStepCircuitBreaker[struct{}] {
	breaker, found := e.breakers.Get(release)
	if !found {
		breaker = gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
			Timeout:     e.pause,
			ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= tripAfter },
			IsExcluded:  func(err error) bool { return errors.Is(err, errNoVerdict) },
		})
		if raced, found, _ := e.breakers.PeekOrAdd(release, breaker); found {
			return raced
		}
	}
	return breaker
}
