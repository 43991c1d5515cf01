package registry

import (
	"context"
	"fmt"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

// noticeMajors is for how many majors a field should be deprecated before it goes.
const noticeMajors = 2

type compatibility struct {
	breaking, warnings []api.Fault
	// breaksCurrent is for a 0.x minor, which may break, but then waits.
	breaksCurrent bool
}

// compare holds a submission against the releases that callers of its line may
// get instead of it.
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
	hold := func(older, newer *api.Spec, preface string) {
		breaking, warnings := manifest.Compare(older, newer)
		result.breaking = append(result.breaking, prefaced(preface, breaking)...)
		result.warnings = append(result.warnings, prefaced(preface, warnings)...)
	}

	below, above := target.Neighbours(sub.version)
	if below != nil {
		hold(spec(below), &sub.Spec, fmt.Sprintf("against %s", below.Version))
	}
	if above != nil {
		hold(&sub.Spec, spec(above), fmt.Sprintf("going on from this version to the published %s", above.Version))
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

func prefaced(preface string, faults []api.Fault) []api.Fault {
	for i := range faults {
		faults[i].Message = preface + ": " + faults[i].Message
	}
	return faults
}
