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
	"skillshub/internal/service/secrets"
)

const (
	defaultMaxConcurrent = 128
	defaultBreakerPause  = 5 * time.Second
	// tripAfter failures in a row open a breaker.
	tripAfter = 5
	// tripOriginAfter is higher, so that one broken tool is paused before its whole server is.
	tripOriginAfter = 2 * tripAfter
	maxBreakers     = 1 << 14
)

var (
	errBroken       = errors.New("the endpoint is broken")
	errInconclusive = errors.New("the call says nothing about the endpoint")
)

// endpoints keeps one slow or broken skill from using up the gateway.
type endpoints struct {
	pause time.Duration

	inFlight limits.KeyedCounter[endpointKey]
	// A release has its own breaker, so a bad canary cannot shut out the current
	// version on the same URL.
	breakers *lru.Cache[endpointKey, *gobreaker.TwoStepCircuitBreaker[struct{}]]
}

// endpointKey is a URL as one skill or release uses it. If the URL alone were the key, a stranger could publish the
// same URL and use up its owner's limit.
type endpointKey struct{ url, owner string }

func newEndpoints(most int, pause time.Duration) *endpoints {
	e := &endpoints{pause: cmp.Or(pause, defaultBreakerPause)}
	e.inFlight.Max = cmp.Or(most, defaultMaxConcurrent)
	e.breakers, _ = lru.New[endpointKey, *gobreaker.TwoStepCircuitBreaker[struct{}]](maxBreakers) // fails only for a size below 1
	return e
}

// enter admits a call, or refuses it at once if the endpoint is at its limit or its breaker is open.
func (e *endpoints) enter(t *target) (leave func(result), refused *result) {
	key := endpointKey{t.release.Endpoint, t.Key()}
	if t.Kind.Traits().Imported {
		// A source's tools share one server, so they share its limit.
		key = endpointKey{secrets.Origin(t.release.Endpoint), t.Namespace}
	}
	if !e.inFlight.Acquire(key) {
		return nil, &result{Reply: refusef(api.CodeSkillBusy, "%s already has %d calls in flight: try again shortly", t.ID, e.inFlight.Max)}
	}
	report, err := e.breaker(endpointKey{t.release.Endpoint, t.release.Digest}, tripAfter).Allow()
	failures := tripAfter
	if err == nil && t.Kind.Traits().Imported {
		report, err = e.allowOrigin(key, report)
		failures = tripOriginAfter
	}
	if err != nil {
		e.inFlight.Release(key)
		return nil, &result{outcome: health.Failure, Reply: refusef(api.CodeCircuitOpen,
			"%s failed %d times in a row, so calls to it are paused for %s: try again then", t.ID, failures, e.pause)}
	}
	return func(r result) {
		e.inFlight.Release(key)
		switch {
		case r.broken:
			report(errBroken)
		case r.outcome == "":
			report(errInconclusive)
		default:
			report(nil)
		}
	}, nil
}

// allowOrigin adds the breaker of a whole server to a release's.
func (e *endpoints) allowOrigin(origin endpointKey, reportRelease func(error)) (report func(error), err error) {
	reportOrigin, err := e.breaker(origin, tripOriginAfter).Allow()
	if err != nil {
		reportRelease(errInconclusive)
	}
	return func(outcome error) {
		reportRelease(outcome)
		reportOrigin(outcome)
	}, err
}

func (e *endpoints) breaker(release endpointKey, failures uint32) *gobreaker.TwoStepCircuitBreaker[struct{}] {
	breaker, found := e.breakers.Get(release)
	if !found {
		breaker = gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
			Timeout:     e.pause,
			ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= failures },
			IsExcluded:  func(err error) bool { return errors.Is(err, errInconclusive) },
		})
		if raced, found, _ := e.breakers.PeekOrAdd(release, breaker); found {
			return raced
		}
	}
	return breaker
}
