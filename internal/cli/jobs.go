package cli

import (
	"context"
	"fmt"
	"slices"

	"skillshub/internal/cli/locate"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/collection"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/skillfile"
)

// job is one manifest or package to publish or validate.
type job = collection.Item

type readFunc func(*bundle.Bundle) (*localPackage, error)

// findJobs finds the skills at the targets, and orders each after its dependencies.
func findJobs(ctx context.Context, out *Output, finder *locate.Finder, targets []string, read readFunc) []*job {
	readSkill := func(files *bundle.Bundle) (*skillfile.Skill, error) {
		local, err := read(files)
		return local.Skill, err
	}
	var jobs []*job
	for _, target := range targets {
		found := finder.Find(ctx, target)
		if len(found) > 1 && !out.json {
			out.note("found %d skills", len(found))
		}
		for _, one := range found {
			if one.Open != nil && ctx.Err() != nil {
				one = collection.Unreadable(one.Label, ctx.Err())
			}
			jobs = append(jobs, collection.Identify(one, readSkill))
		}
	}
	ordered := collection.Arrange(jobs)
	for _, j := range jobs {
		if j.RenamedFrom != "" && !out.json {
			out.note("%s: another skill is named %s too, so this one takes its folder's name; "+
				"write %[3]q in its file, or publishing it alone will make it a version of %[2]s", j.Label, j.RenamedFrom, j.ID.Name)
		}
	}
	return ordered
}

// checkAgainst refuses flags that would have no effect. They apply to packages, so if the jobs are all manifests, a manifest that
// contradicts a flag is a mistake.
func (f packageFlags) checkAgainst(jobs []*job) error {
	if f != (packageFlags{}) && !slices.ContainsFunc(jobs, func(j *job) bool { return j.Open != nil }) {
		for _, j := range jobs {
			j.Err = f.checkManifest(j.Manifest)
		}
	}
	return requireOneSkill("--name", f.Name != "", jobs)
}

func (f packageFlags) checkManifest(content []byte) error {
	parsed, err := manifest.ParseIgnoringEndpoint(content)
	if err != nil {
		return err
	}
	for _, field := range [][3]string{
		{"--namespace", f.Namespace, parsed.Namespace}, {"--name", f.Name, parsed.Name}, {"--as-version", f.AsVersion, parsed.Version},
	} {
		if flag, given, own := field[0], field[1], field[2]; given != "" && skill.Fold(given) != skill.Fold(own) {
			return fmt.Errorf("the manifest says %q and %s says %q: a manifest is published as it is, so edit it or drop the flag",
				own, flag, given)
		}
	}
	return nil
}

// requireOneSkill refuses a flag that applies to one skill, if several were found.
func requireOneSkill(flag string, given bool, jobs []*job) error {
	if given && len(jobs) > 1 {
		return fmt.Errorf("%s is for one skill, and %d were found: give the path of one SKILL.md or skill.yaml", flag, len(jobs))
	}
	return nil
}
