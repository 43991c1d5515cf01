package skill

import (
	"slices"

	"github.com/Masterminds/semver/v3"
)

// offered reports whether a release may be picked without being named exactly.
func (r *Release) offered() bool { return !r.Yanked && r.Hold == "" }

// Current returns the release that discovery shows, and that a call with no version gets, or nil.
// It is the highest promoted release on offer, and any stable release beats every pre-release.
//
// It is derived from the releases each time, so no order of publishes and yanks
// can leave it stale.
func (s *Skill) Current() *Release {
	var current *Release
	for _, release := range s.Releases {
		if !release.offered() || !release.Promoted {
			continue
		}
		if current == nil || stable(release.Version) || !stable(current.Version) {
			current = release
		}
	}
	return current
}

// LatestImport returns the release that describes an imported tool as its source last listed it, or nil.
// A sync demotes a held release when the tool moves on from it.
func (s *Skill) LatestImport() *Release {
	for _, release := range slices.Backward(s.Releases) {
		if release.Promoted {
			return release
		}
	}
	return nil
}

// NeedsPromotion reports whether a new version must be promoted before it can become current.
// breaksCurrent, whether it is incompatible with the current one, decides that for a 0.x minor.
func (s *Skill) NeedsPromotion(version *semver.Version, breaksCurrent bool) bool {
	current := s.Current()
	switch {
	case s.Kind.Traits().TextOnly:
		return false
	case current != nil && SameLine(current.Version, version):
		return false
	case current != nil && !stable(version) && stable(current.Version):
		// If it were promoted, its stable release would become current without anyone asking.
		return true
	case current != nil && version.GreaterThan(current.Version):
		return version.Major() != current.Version.Major() || breaksCurrent
	}
	// A backport needs promotion only if no release of its line has been promoted.
	line := slices.DeleteFunc(slices.Clone(s.Releases), func(r *Release) bool { return !SameLine(r.Version, version) })
	return current != nil && len(line) > 0 && !slices.ContainsFunc(line, func(r *Release) bool { return r.Promoted })
}

// Promote lets a release become current, along with the stable releases of its line, so that a yank falls back
// within the line. It returns those that it changed. A pre-release is never promoted over a stable release.
func (s *Skill) Promote(release *Release) (changed []*Release) {
	if current := s.Current(); current != nil && stable(current.Version) && !stable(release.Version) {
		return nil
	}
	for _, other := range s.Releases {
		sibling := stable(other.Version) && SameLine(other.Version, release.Version)
		if !other.Promoted && (other == release || sibling) {
			other.Promoted = true
			changed = append(changed, other)
		}
	}
	return changed
}

// Select returns the release that a range picks, or nil. An exact version is
// found even when it is yanked, but not while it is held.
func (s *Skill) Select(wanted Range) *Release {
	switch {
	case wanted.exact != nil:
		if release := s.Release(wanted.exact); release != nil && release.Hold != Held {
			return release
		}
		return nil
	case wanted.constraints == nil:
		return s.Current()
	}
	return s.SelectInAll([]Range{wanted})
}

// SelectInAll is Select for a version that must be in each of several ranges, none of which is zero.
func (s *Skill) SelectInAll(ranges []Range) *Release {
	inAll := func(release *Release) bool {
		return release != nil && !slices.ContainsFunc(ranges, func(r Range) bool { return !r.Allows(release.Version) })
	}
	if at := slices.IndexFunc(ranges, func(r Range) bool { return r.exact != nil }); at >= 0 {
		if release := s.Select(ranges[at]); inAll(release) {
			return release
		}
		return nil
	}
	for _, release := range slices.Backward(s.Releases) {
		if release.offered() && inAll(release) {
			return release
		}
	}
	return nil
}

// Neighbours returns the nearest releases below and above a version in its line, with which it must be compatible.
// It skips withdrawn releases, and pre-releases, which promise nothing.
func (s *Skill) Neighbours(version *semver.Version) (below, above *Release) {
	for _, release := range s.Releases {
		withdrawn := release.Yanked || release.Hold == RolledBack || release.Hold == Held
		if withdrawn || !stable(release.Version) || !SameLine(release.Version, version) {
			continue
		}
		if release.Version.LessThan(version) {
			below = release
		} else if above == nil && release.Version.GreaterThan(version) {
			above = release
		}
	}
	return below, above
}

// EarlierMajors returns the highest unyanked stable release of up to count majors
// below a version's, newest first.
func (s *Skill) EarlierMajors(version *semver.Version, count int) (found []*Release) {
	major := version.Major()
	for _, release := range slices.Backward(s.Releases) {
		if len(found) < count && !release.Yanked && stable(release.Version) && release.Version.Major() < major {
			found, major = append(found, release), release.Version.Major()
		}
	}
	return found
}
