package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"skillshub/api"
	"skillshub/internal/bundle"
	"skillshub/internal/skill"
	"skillshub/internal/skillfile"
	"skillshub/internal/source"
)

// packageFlags say what a package's own files may leave out.
type packageFlags struct {
	Namespace string `env:"-" group:"Packages" placeholder:"NS" help:"The packages' namespace. A manifest names its own."`
	Name      string `env:"-" group:"Packages" help:"Overrides the name of one package."`
	AsVersion string `env:"-" group:"Packages" placeholder:"VERSION" help:"Overrides the packages' versions."`
}

// localPackage is a package that has passed the checks that need no hub.
type localPackage struct {
	*skillfile.Skill
	files *bundle.Bundle
}

func (f packageFlags) open(found source.Found) (*localPackage, error) {
	files, err := found.Open()
	if err != nil {
		return nil, err
	}
	return f.read(files)
}

func (f packageFlags) read(files *bundle.Bundle) (*localPackage, error) {
	read, err := skillfile.Read(files, skillfile.Options{Namespace: f.Namespace, Name: f.Name, Version: f.AsVersion})
	return &localPackage{read, files}, err
}

func (p *localPackage) document() []byte { return bundle.Document(p.ID, p.Version, p.files.Listing()) }

// anyVersion stands in until the hub numbers a package.
const anyVersion = "0.1.0"

// job is one manifest or package of a run.
type job struct {
	source.Found
	err error
	// sameAs is the label of an identical package, which is handled in this one's place.
	sameAs string

	// The rest is set for a package that could be read.
	id            skill.ID
	content       string
	namedAsFolder bool
	needs         []skill.Dependency
}

// gather finds the skills at the targets, and puts each package after those that it needs.
func gather(ctx context.Context, out *Output, finder *source.Finder, targets []string, open func(source.Found) (*localPackage, error)) []*job {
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
	return inOrder(jobs, settleNames(jobs))
}

func (j *job) identify(open func(source.Found) (*localPackage, error)) error {
	local, err := open(j.Found)
	if err != nil {
		return err
	}
	parsed, err := local.Manifest(cmp.Or(local.Version, anyVersion))
	if err != nil {
		return err
	}
	j.id, j.needs, j.content = local.ID, parsed.Needs, bundle.Digest(local.document())
	j.namedAsFolder = skill.Fold(local.files.Folder) == skill.Fold(local.ID.Name)
	return nil
}

// settleNames gives each name to one package: the first whose folder has that name, or else
// the first. Left alone, the others would become versions of it.
func settleNames(jobs []*job) map[string]*job {
	packages := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.content == "" })
	owners := map[string]*job{}
	for _, j := range packages {
		if owner := owners[j.id.Key()]; owner == nil || (j.namedAsFolder && !owner.namedAsFolder) {
			owners[j.id.Key()] = j
		}
	}
	for _, j := range packages {
		switch owner := owners[j.id.Key()]; {
		case owner == j:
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

// oneSkill refuses a flag that makes sense for one skill only.
func oneSkill(flag string, given bool, jobs []*job) error {
	if given && len(jobs) > 1 {
		return fmt.Errorf("%s is for one skill, and %d were found: give the path of one SKILL.md or skill.yaml", flag, len(jobs))
	}
	return nil
}
