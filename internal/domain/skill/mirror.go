package skill

import (
	"maps"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
)

// Original is a skill as the hub that it is mirrored from describes it.
type Original struct {
	// Standing has no State if the origin's is not to be followed.
	Standing
	// Current is nil if the origin offers no version.
	Current *semver.Version
	// Versions is keyed by VersionKey.
	Versions map[string]OriginalVersion
}

// OriginalVersion is the part of a version that its owner may change.
type OriginalVersion struct {
	Yanked bool
	Hold   Hold
}

// Standing is a state, with what its owner said about it.
type Standing struct {
	State     api.State `json:"state,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Successor string    `json:"successor,omitempty"`
}

// Mirrored is what a mirror last took from its origin. Only what differs from it is copied,
// so a yank or a state that was set on this hub outlasts syncs.
type Mirrored struct {
	Standing
	// Yanked holds the keys of the versions that the origin has yanked.
	Yanked map[string]bool `json:"yanked,omitempty"`
	// Withheld holds those that are held for the origin's sake: it holds them, or it is private and this namespace is not.
	Withheld map[string]bool `json:"withheld,omitempty"`
}

// Equal compares two records, which may be nil.
func (m *Mirrored) Equal(other *Mirrored) bool {
	if m == nil || other == nil {
		return m == other
	}
	return m.Standing == other.Standing && maps.Equal(m.Yanked, other.Yanked) && maps.Equal(m.Withheld, other.Withheld)
}

// editMirrored returns a record that may be changed: clones share theirs.
func (s *Skill) editMirrored() *Mirrored {
	edited := &Mirrored{Standing: Standing{State: api.StateActive}, Yanked: map[string]bool{}, Withheld: map[string]bool{}}
	if s.Mirrored != nil {
		edited.Standing = s.Mirrored.Standing
		maps.Copy(edited.Yanked, s.Mirrored.Yanked)
		maps.Copy(edited.Withheld, s.Mirrored.Withheld)
	}
	s.Mirrored = edited
	return edited
}

// FollowReleases copies the origin's yanks, holds and choice of current version to some of a skill's releases.
// It returns those whose state or record changed.
func (s *Skill) FollowReleases(original Original, releases ...*Release) (changed []*Release) {
	seen := s.editMirrored()
	for _, release := range releases {
		key := VersionKey(release.Version)
		theirs, listed := original.Versions[key]
		hold, promoted := release.Hold, release.Promoted
		if seen.Withheld[key] {
			delete(seen.Withheld, key)
			release.Hold = ""
		}
		yankChanged := listed && theirs.Yanked != seen.Yanked[key]
		if yankChanged {
			if release.Yanked, seen.Yanked[key] = theirs.Yanked, true; !theirs.Yanked {
				delete(seen.Yanked, key)
			}
		}
		if listed && release.Hold != Held {
			if release.Hold = mirroredHold(theirs.Hold); release.Hold == Held {
				seen.Withheld[key] = true
			}
		}
		release.Promoted = original.mayBeCurrent(release.Version)
		if yankChanged || hold != release.Hold || promoted != release.Promoted {
			changed = append(changed, release)
		}
	}
	return changed
}

// PostponeUnyank yanks a release again that FollowReleases put back, so that the next sync tries once more.
func (s *Skill) PostponeUnyank(release *Release) {
	release.Yanked, s.editMirrored().Yanked[VersionKey(release.Version)] = true, true
}

// mirroredHold keeps a version out of ranges wherever the origin does. A canary's share of the calls is not copied.
func mirroredHold(theirs Hold) Hold {
	if theirs == "" || theirs == RolledBack || theirs == Held {
		return theirs
	}
	return Inactive
}

// mayBeCurrent allows the origin's current version, and those to fall back on if this hub holds or refuses that one.
func (o Original) mayBeCurrent(version *semver.Version) bool {
	return o.Current != nil && !version.GreaterThan(o.Current) && (stable(o.Current) || !stable(version))
}

// FollowStanding records the origin's standing, and reports whether the skill should take it. A skill whose
// state was set on this hub takes only one that is further from service.
func (s *Skill) FollowStanding(theirs Standing) bool {
	seen := s.editMirrored()
	if theirs.State == "" || theirs == seen.Standing {
		return false
	}
	own, last := s.StateApartFromMark(), seen.State
	seen.Standing = theirs
	return own == last || own == api.StateActive || own == api.StateDeprecated && theirs.State == api.StateRetired
}

// Withhold holds every release, and returns those that were not held already. FollowReleases undoes it.
func (s *Skill) Withhold() (changed []*Release) {
	seen := s.editMirrored()
	for _, release := range s.Releases {
		if release.Hold != Held {
			release.Hold, seen.Withheld[VersionKey(release.Version)], changed = Held, true, append(changed, release)
		}
	}
	return changed
}

// TakeStanding moves to the origin's standing. A zombie stays one unless it is retired, since a sync says nothing about use.
func (s *Skill) TakeStanding(theirs Standing) {
	if s.Successor = theirs.Successor; s.State == api.StateZombie && theirs.State != api.StateRetired {
		s.setStateApartFromMark(theirs.State, theirs.Reason)
	} else {
		s.Enter(theirs.State, theirs.Reason)
	}
}
