package skill

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"time"

	"skillshub/api"
)

// Hold says why ranges do not pick a release. Unless it is Held, its exact version still works.
type Hold string

// The holds on a release.
const (
	AsCanary   Hold = "canary"
	RolledBack Hold = "rolled_back"
	// Inactive is a release of a plugin's skill that its active version does not have.
	Inactive Hold = "inactive"
	// Held is set by a severe scan finding, and only an admin can lift it.
	Held Hold = api.HoldHeld
)

// Rollout is the share of calls that the canary gets, and the results of both sides so far.
type Rollout struct {
	Percent         int
	Since           time.Time
	Canary, Control Sample
}

// Sample counts one side's gateway calls.
type Sample struct{ Calls, Failures int64 }

// Canary returns the release that is being rolled out, or nil. A release that was yanked,
// or overtaken by the current version, does not count: Reconcile ends its rollout.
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

// Reconcile must be called after any change to the releases, with the one that was current before. It ends
// a rollout that cannot continue, which a later yank or unyank could restart, and returns the releases that it changed.
func (s *Skill) Reconcile(before *Release) (changed []*Release) {
	if s.Canary() == nil {
		changed = s.EndRollout()
	}
	if s.Current() == before {
		return changed
	}
	// Another version serves the skill, so the previous one's failures do not count against it.
	s.Down = false
	if s.State != api.StateZombie {
		s.Era++
	}
	if s.Rollout != nil {
		s.Rollout.Control = Sample{}
	}
	return changed
}

// Graduate promotes a release, and clears any hold but the scan's. It returns the releases that it changed.
func (s *Skill) Graduate(release *Release) (changed []*Release) {
	if release.Hold == AsCanary {
		s.Rollout = nil
	}
	if release.Hold != "" && release.Hold != Held {
		release.Hold, changed = "", []*Release{release}
	}
	return append(changed, s.Promote(release)...)
}

// Route returns the release for a call that names no version. A user gets the same side on every
// replica, and stays on the canary as its share grows. Each canary starts with different users.
func (s *Skill) Route(user string) *Release {
	if canary := s.Canary(); canary != nil {
		sum := sha256.Sum256([]byte(s.Key() + "@" + VersionKey(canary.Version) + " " + user))
		if binary.BigEndian.Uint64(sum[:])%100 < uint64(s.Rollout.Percent) {
			return canary
		}
	}
	return s.Current()
}

// Failed reports whether the canary fails clearly more often than the current version: the lower bound of
// its failure rate is above the other's upper bound. It runs after every batch, so the bounds are wider than one test needs.
func (r *Rollout) Failed() bool {
	const (
		minFailures = 5
		margin      = 0.02
		// With few calls, the current version has a high upper bound. If it has never
		// failed and the canary has failed manyFailures times, that bound is capped.
		manyFailures, cappedRate = 30, 0.25
	)
	worst := 1.0
	if r.Control.Calls > 0 {
		worst = r.Control.bound(2.33)
	}
	if r.Control.Failures == 0 && r.Canary.Failures >= manyFailures {
		worst = min(worst, cappedRate)
	}
	return r.Canary.Failures >= minFailures && r.Canary.bound(-2.58) > worst+margin
}

// bound is one end of Wilson's interval for the failure rate, z deviations away.
func (s Sample) bound(z float64) float64 {
	n, failures := float64(s.Calls), float64(s.Failures)
	return (failures + z*z/2 + z*math.Sqrt(failures*(n-failures)/n+z*z/4)) / (n + z*z)
}
