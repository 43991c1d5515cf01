package skill

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"time"

	"skillshub/api"
)

// Hold says why a release is not on offer. All but Held leave its exact version working.
type Hold string

// The holds on a release.
const (
	AsCanary   Hold = "canary"
	RolledBack Hold = "rolled_back"
	// Inactive is a release of a plugin's skill that its active version does not have.
	Inactive Hold = "inactive"
	// Held follows a severe finding, and only an admin lifts it.
	Held Hold = api.HoldHeld
)

// Rollout is the share of calls that the canary gets, and how it has fared.
type Rollout struct {
	Percent         int
	Since           time.Time
	Canary, Control Sample
}

// Sample counts one side's gateway calls.
type Sample struct{ Calls, Failures int64 }

// Canary returns the release that is being rolled out, or nil. One that was
// yanked, or that the current version has overtaken, is none: Settle ends it.
func (s *Skill) Canary() *Release {
	if s.Rollout == nil {
		return nil
	}
	current := s.Current()
	for _, release := range s.Releases {
		if release.Hold == AsCanary && !release.Yanked && current != nil && release.Version.GreaterThan(current.Version) {
			return release
		}
	}
	return nil
}

// StartRollout makes a release the canary, or changes its share. It returns the
// releases that it changed.
func (s *Skill) StartRollout(release *Release, percent int, now time.Time) (changed []*Release) {
	if s.Rollout == nil || release.Hold != AsCanary {
		changed = append(s.EndRollout(), release)
		release.Hold, s.Rollout = AsCanary, &Rollout{Since: now}
	}
	s.Rollout.Percent = percent
	return changed
}

// EndRollout rolls the canary back, and returns it if there was one.
func (s *Skill) EndRollout() (changed []*Release) {
	s.Rollout = nil
	for _, release := range s.Releases {
		if release.Hold == AsCanary {
			release.Hold, changed = RolledBack, append(changed, release)
		}
	}
	return changed
}

// Settle follows any change to the releases, given the one that was current
// before it. It ends a rollout that cannot go on, which a later yank or unyank
// would otherwise revive unasked, and returns the releases that it changed.
func (s *Skill) Settle(before *Release) (changed []*Release) {
	if s.Canary() == nil {
		changed = s.EndRollout()
	}
	if s.Current() == before {
		return changed
	}
	// Other code now serves the skill, and the old one's record says nothing of it.
	s.Down = false
	if s.State != api.StateZombie {
		s.Era++
	}
	if s.Rollout != nil {
		s.Rollout.Control = Sample{}
	}
	return changed
}

// Graduate lifts a rollout's hold on a release, and promotes it. It returns the releases that
// it changed.
func (s *Skill) Graduate(release *Release) (changed []*Release) {
	if release.Hold == AsCanary {
		s.Rollout = nil
	}
	if release.Hold != "" && release.Hold != Held {
		release.Hold, changed = "", []*Release{release}
	}
	return append(changed, s.Promote(release)...)
}

// Route returns the release for a call that names no version. A user stays on
// one side, on every replica, and on the canary's as its share grows. Another
// canary meets other users first.
func (s *Skill) Route(user string) *Release {
	if canary := s.Canary(); canary != nil {
		sum := sha256.Sum256([]byte(s.Key() + "@" + VersionKey(canary.Version) + " " + user))
		if binary.BigEndian.Uint64(sum[:])%100 < uint64(s.Rollout.Percent) {
			return canary
		}
	}
	return s.Current()
}

// Failed reports whether the canary fails clearly more than the current version:
// even its best likely rate is worse than the other's worst. The test is rerun
// after every batch, so its bounds are stricter than one test would need.
func (r *Rollout) Failed() bool {
	const (
		leastFailures = 5
		margin        = 0.02
		// A current version with hardly any calls may be as bad as the canary. One that
		// has never failed loses most of that doubt once the canary has failed this often.
		patience, mostDoubt = 30, 0.25
	)
	worst := 1.0
	if r.Control.Calls > 0 {
		worst = r.Control.bound(2.33)
	}
	if r.Control.Failures == 0 && r.Canary.Failures >= patience {
		worst = min(worst, mostDoubt)
	}
	return r.Canary.Failures >= leastFailures && r.Canary.bound(-2.58) > worst+margin
}

// bound is one end of Wilson's interval for the failure rate, z deviations away.
func (s Sample) bound(z float64) float64 {
	n, failures := float64(s.Calls), float64(s.Failures)
	return (failures + z*z/2 + z*math.Sqrt(failures*(n-failures)/n+z*z/4)) / (n + z*z)
}
