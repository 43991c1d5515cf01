package registry

import (
	"context"
	"fmt"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

// noticeMajors is how many major versions should mark a field deprecated before it is removed.
const noticeMajors = 2

type compatibility struct {
	breaking, warnings []api.Fault
	// breaksCurrent is true for a 0.x minor that breaks the current version. That is allowed, but it must be promoted.
	breaksCurrent bool
}

// compare checks a submission against the releases that the same version range could pick instead.
func compare(ctx context.Context, db postgres.Reader, sub *submission, target *skill.Skill) (result compatibility, err error) {
	if target.Kind.Traits().TextOnly {
		return result, nil
	}
	spec := func(release *skill.Release) *api.Spec {
		var content postgres.Content
		var loaded api.Spec
		if err == nil {
			content, err = db.Content(ctx, target, release)
		}
		if err == nil {
			loaded, err = manifest.Load(content.Manifest)
		}
		return &loaded
	}
	check := func(older, newer *api.Spec, prefix string) {
		breaking, warnings := manifest.Compare(older, newer)
		result.breaking = append(result.breaking, withPrefix(prefix, breaking)...)
		result.warnings = append(result.warnings, withPrefix(prefix, warnings)...)
	}

	below, above := target.Neighbours(sub.version)
	if below != nil {
		check(spec(below), &sub.Spec, fmt.Sprintf("against %s", below.Version))
	}
	if above != nil {
		check(&sub.Spec, spec(above), fmt.Sprintf("going on from this version to the published %s", above.Version))
	}
	if current := target.Current(); current != nil && sub.version.Major() == 0 && !skill.SameLine(current.Version, sub.version) {
		breaking, _ := manifest.Compare(spec(current), &sub.Spec)
		result.breaksCurrent = len(breaking) > 0
	}
	if below == nil {
		var earlier []*api.Spec
		for _, release := range target.EarlierMajors(sub.version, noticeMajors) {
			earlier = append(earlier, spec(release))
		}
		result.warnings = append(result.warnings, manifest.DroppedWithoutNotice(&sub.Spec, earlier)...)
	}
	return result, err
}

func withPrefix(prefix string, faults []api.Fault) []api.Fault {
	for i := range faults {
		faults[i].Message = prefix + ": " + faults[i].Message
	}
	return faults
}
