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

// job is one manifest or package of a run.
type job struct {
	locate.Found
	err error
	// sameAs is the label of an identical package, which is handled in this one's place.
	sameAs string

	// The rest is set for a package that could be read.
	id      skill.ID
	content string
	// folder is the name that it takes, and renamed says so, if another package claims its own.
	folder  string
	renamed bool
	needs   []skill.Dependency
}

// gather finds the skills at the targets, and puts each package after those that it needs.
func gather(ctx context.Context, out *Output, finder *locate.Finder, targets []string, open func(locate.Found) (*localPackage, error)) []*job {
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
			}
			jobs = append(jobs, next)
		}
	}
	renameVariants(out, jobs)
	return inOrder(jobs, settleNames(jobs))
}

func (j *job) identify(open func(locate.Found) (*localPackage, error)) error {
	local, err := open(j.Found)
	if err != nil {
		return err
	}
	parsed, err := local.Manifest(cmp.Or(local.Version, firstVersion))
	if err != nil {
		return err
	}
	j.id, j.needs, j.content = local.ID, parsed.Needs, bundle.Digest(local.document())
	j.folder = strings.ToLower(local.files.Folder)
	return nil
}

// renameVariants tells apart the forks in a collection, which often keep the name in their file.
func renameVariants(out *Output, jobs []*job) {
	claims := map[string]int{}
	for _, j := range jobs {
		claims[j.id.Key()]++
	}
	for _, j := range jobs {
		if j.content != "" && claims[j.id.Key()] > 1 && skill.CheckName(j.folder) == nil && skill.Fold(j.folder) != skill.Fold(j.id.Name) {
			if !out.json {
				out.note("%s: another skill is named %s too, so this one takes its folder's name; write %[3]q in its file, or publishing it alone will make it a version of %[2]s",
					j.Label, j.id.Name, j.folder)
			}
			j.id.Name, j.renamed = j.folder, true
		}
	}
}

// settleNames gives each name to the first package that claims it. Left alone,
// the others would become versions of it.
func settleNames(jobs []*job) map[string]*job {
	packages := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.content == "" })
	owners := map[string]*job{}
	for _, j := range packages {
		switch owner := owners[j.id.Key()]; {
		case owner == nil:
			owners[j.id.Key()] = j
		case owner.content == j.content:
			j.sameAs = owner.Label
		default:
			j.err = &api.Problem{Code: codeDuplicateName, Title: "Two skills have one name", Errors: []api.Fault{}, Detail: fmt.Sprintf(
				"%s has the name %q too, and other files: change this one's name, or publish it alone with --name", owner.Label, j.id.Name)}
		}
	}
	return owners
}

func inOrder(jobs []*job, owners map[string]*job) (ordered []*job) {
	seen := map[*job]bool{}
	var add func(*job)
	add = func(j *job) {
		if j == nil || seen[j] {
			return
		}
		seen[j] = true
		add(owners[j.id.Key()])
		for _, need := range j.needs {
			add(owners[need.ID.Key()])
		}
		ordered = append(ordered, j)
	}
	for _, j := range jobs {
		add(j)
	}
	return ordered
}

// applyTo refuses flags that cannot do what they say. In a run of manifests alone they
// have no package to be meant for, so a manifest that says otherwise is a mistake.
func (f packageFlags) applyTo(jobs []*job) error {
	if f != (packageFlags{}) && !slices.ContainsFunc(jobs, func(j *job) bool { return j.Open != nil }) {
		for _, j := range jobs {
			j.err = f.agreeWith(j.Manifest)
		}
	}
	return oneSkill("--name", f.Name != "", jobs)
}

func (f packageFlags) agreeWith(content []byte) error {
	parsed, err := manifest.Parse(content)
	if err != nil {
		return err
	}
	for _, field := range [][3]string{
		{"--namespace", f.Namespace, parsed.Namespace}, {"--name", f.Name, parsed.Name}, {"--as-version", f.AsVersion, parsed.Version},
	} {
		if flag, given, own := field[0], field[1], field[2]; given != "" && skill.Fold(given) != skill.Fold(own) {
			return fmt.Errorf("the manifest says %q and %s says %q: a manifest is published as it is, so edit it or drop the flag", own, flag, given)
		}
	}
	return nil
}

// oneSkill refuses a flag that makes sense for one skill only.
func oneSkill(flag string, given bool, jobs []*job) error {
	if given && len(jobs) > 1 {
		return fmt.Errorf("%s is for one skill, and %d were found: give the path of one SKILL.md or skill.yaml", flag, len(jobs))
	}
	return nil
}
