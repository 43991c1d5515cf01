package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/cli/locate"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
)

// job is one manifest or package to publish or validate.
type job struct {
	locate.Found
	err error
	// sameAs is the label of an identical package, which is handled in this one's place.
	sameAs string

	// These are set for a manifest or package that could be read.
	id    skill.ID
	needs []skill.Dependency

	// The rest is set only for a package.
	digest string
	// folder is its folder's name. If another package has the same skill name, it takes this one, and renamed is set.
	folder  string
	renamed bool
}

type openFunc func(locate.Found) (*localPackage, error)

// findJobs finds the skills at the targets, and orders each after its dependencies.
func findJobs(ctx context.Context, out *Output, finder *locate.Finder, targets []string, open openFunc) []*job {
	var jobs []*job
	for _, target := range targets {
		found := finder.Find(ctx, target)
		if len(found) > 1 && !out.json {
			out.note("found %d skills", len(found))
		}
		for _, one := range found {
			next := &job{Found: one}
			if one.Open != nil {
				if next.err = ctx.Err(); next.err == nil {
					next.err = next.identify(open)
				}
			} else if parsed, err := manifest.ParseIgnoringEndpoint(one.Manifest); err == nil {
				next.id, next.needs = parsed.ID(), parsed.Needs
			}
			jobs = append(jobs, next)
		}
	}
	renameForks(out, jobs)
	assignNames(jobs)
	return dependenciesFirst(jobs)
}

func (j *job) identify(open openFunc) error {
	local, err := open(j.Found)
	if err != nil {
		return err
	}
	parsed, err := local.Manifest(cmp.Or(local.Version, firstVersion))
	if err != nil {
		return err
	}
	j.id, j.needs, j.digest = local.ID, parsed.Needs, bundle.Digest(local.document())
	j.folder = strings.ToLower(local.files.Folder)
	return nil
}

// renameForks names a package after its folder if another has the same name. Forks in a collection often keep the original's name.
func renameForks(out *Output, jobs []*job) {
	claims := map[string]int{}
	for _, j := range jobs {
		if j.digest != "" {
			claims[j.id.Key()]++
		}
	}
	for _, j := range jobs {
		folderGivesNewName := skill.CheckName(j.folder) == nil && skill.Fold(j.folder) != skill.Fold(j.id.Name)
		if j.digest != "" && claims[j.id.Key()] > 1 && folderGivesNewName {
			if !out.json {
				out.note("%s: another skill is named %s too, so this one takes its folder's name; "+
					"write %[3]q in its file, or publishing it alone will make it a version of %[2]s", j.Label, j.id.Name, j.folder)
			}
			j.id.Name, j.renamed = j.folder, true
		}
	}
}

// assignNames gives each name to the first package that has it. Otherwise the later ones would be published as versions of the first.
func assignNames(jobs []*job) {
	packages := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.digest == "" })
	owners := map[string]*job{}
	for _, j := range packages {
		switch owner := owners[j.id.Key()]; {
		case owner == nil:
			owners[j.id.Key()] = j
		case owner.digest == j.digest:
			j.sameAs = owner.Label
		default:
			j.err = &api.Problem{Code: codeDuplicateName, Title: "Two skills have one name", Errors: []api.Fault{}, Detail: fmt.Sprintf(
				"%s has the name %q too, and other files: change this one's name, or publish it alone with --name", owner.Label, j.id.Name)}
		}
	}
}

// dependenciesFirst keeps the order of the jobs that share a name, such as the versions of one skill.
func dependenciesFirst(jobs []*job) (ordered []*job) {
	named := map[string][]*job{}
	for _, j := range jobs {
		if j.id.Name != "" {
			named[j.id.Key()] = append(named[j.id.Key()], j)
		}
	}
	seen := map[*job]bool{}
	var add func(*job)
	add = func(j *job) {
		if seen[j] {
			return
		}
		seen[j] = true
		for _, need := range j.needs {
			for _, needed := range named[need.ID.Key()] {
				add(needed)
			}
		}
		ordered = append(ordered, j)
	}
	for _, j := range jobs {
		add(j)
	}
	return ordered
}

// checkAgainst refuses flags that would have no effect. They apply to packages, so if the jobs are all manifests, a manifest that
// contradicts a flag is a mistake.
func (f packageFlags) checkAgainst(jobs []*job) error {
	if f != (packageFlags{}) && !slices.ContainsFunc(jobs, func(j *job) bool { return j.Open != nil }) {
		for _, j := range jobs {
			j.err = f.checkManifest(j.Manifest)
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
