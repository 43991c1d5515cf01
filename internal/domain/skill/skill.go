package skill

import (
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
)

// Skill is a name, its state and its releases.
type Skill struct {
	ID
	// Row is the skill's number in the store.
	Row  int64
	Kind api.Kind
	// Purged is true once an admin has deleted the content. The name cannot be used again.
	Purged bool
	// Down is true while the last probe found the current version's endpoint dead.
	Down bool
	// Rollout is set while a release is held as the canary.
	Rollout *Rollout
	// Plugin is "namespace/name" of the plugin that made the skill, or empty.
	Plugin string
	Claim  Claim
	// Source is "namespace/name" of the source that imported the skill, or empty, and Upstream is the tool's name there.
	Source, Upstream string
	// Vanished is true while the skill is deprecated because its source does not offer the tool.
	Vanished bool
	// Mirrored is set for a skill that is copied from another hub. Clones share it.
	Mirrored *Mirrored
	Life
	// Releases is in rising order of version.
	Releases []*Release
	// Revision is that of the last stored change to its releases.
	Revision int64
	// Schedules holds the active schedules that call the skill. It is read only for a zombie, which they may keep.
	Schedules []Schedule
}

// Schedule names a schedule, and the id of its creator.
type Schedule struct{ Name, Creator string }

// Life is the part of a skill that its owner and the sweeper change.
type Life struct {
	State     api.State
	Reason    string
	Successor string
	Pinned    bool
	// DeprecatedAt is zero unless the skill is deprecated, and the date is known.
	DeprecatedAt time.Time
	// Mark is set while the skill is a zombie.
	Mark *Mark
	// RenewedAt is the last publish or restore. Idleness counts from it, or
	// from LastUsed if that is later.
	RenewedAt time.Time
	LastUsed  time.Time
	// Era goes up at each zombie mark, restore and change of current version. Calls are counted
	// under it, so that earlier failures cannot mark the skill again.
	Era int
	// WarnedOf is the due date of the change that the owner was last warned of.
	WarnedOf time.Time
}

// Mark records why and when a skill became a zombie.
type Mark struct {
	Cause Cause
	At    time.Time
	// Before is the state that a revival returns to, and BeforeReason its reason.
	Before       api.State
	BeforeReason string
}

// Cause is the rule that marked a zombie.
type Cause string

// The rules that mark a zombie.
const (
	Idle    Cause = "idle"
	Failing Cause = "failing"
)

// Enter moves to a state other than zombie.
func (l *Life) Enter(state api.State, reason string) {
	if !l.State.Live() {
		l.Era++
	}
	l.State, l.Reason, l.Mark = state, reason, nil
}

// MarkZombie marks a live skill as a zombie.
func (l *Life) MarkZombie(cause Cause, reason string, now time.Time) {
	l.Mark = &Mark{Cause: cause, At: now, Before: l.State, BeforeReason: l.Reason}
	l.State, l.Reason = api.StateZombie, reason
	l.Era++
}

// Revive returns a zombie to the state that it had before.
func (l *Life) Revive() { l.Enter(l.Mark.Before, l.Mark.BeforeReason) }

// Deprecation reports whether the skill is deprecated, even as a zombie, and why.
func (l *Life) Deprecation() (deprecated bool, reason string) {
	if l.Mark != nil {
		return l.Mark.Before == api.StateDeprecated, l.Mark.BeforeReason
	}
	return l.State == api.StateDeprecated, l.Reason
}

// Release is one version of a skill, without its manifest.
type Release struct {
	Version  *semver.Version
	Digest   string
	Endpoint string
	// FollowsBase is true if Endpoint comes from the namespace's base URL.
	FollowsBase  bool
	Level        int
	Dependencies []Dependency
	PublishedAt  time.Time
	Yanked       bool
	// YankedAt is zero unless the release is yanked, and the date is known. The store sets it.
	YankedAt time.Time
	// Promoted is false for a release that cannot become current until its owner promotes it.
	Promoted bool
	Hold     Hold
	// Signer is the fingerprint of the key that signed it, or empty.
	Signer string
	// Trust is empty for a script that stays in the sandbox.
	Trust api.Trust
}

// Release returns the release of a version, whatever its build metadata, or nil.
func (s *Skill) Release(version *semver.Version) *Release {
	if at, found := s.position(version); found {
		return s.Releases[at]
	}
	return nil
}

// Add puts a release in its place, and replaces any of the same version.
func (s *Skill) Add(release *Release) {
	if at, found := s.position(release.Version); found {
		s.Releases[at] = release
	} else {
		s.Releases = slices.Insert(s.Releases, at, release)
	}
}

func (s *Skill) position(version *semver.Version) (int, bool) {
	return slices.BinarySearchFunc(s.Releases, version, func(r *Release, v *semver.Version) int {
		return r.Version.Compare(v)
	})
}

// Clone returns a copy whose state and releases may be changed.
func (s *Skill) Clone() *Skill {
	clone := *s
	clone.Releases = make([]*Release, len(s.Releases))
	copies := make([]Release, len(s.Releases))
	for i, release := range s.Releases {
		copies[i], clone.Releases[i] = *release, &copies[i]
	}
	if s.Rollout != nil {
		clone.Rollout = new(*s.Rollout)
	}
	return &clone
}
