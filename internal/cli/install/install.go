// Package install puts a hub's packages into an agent's skills folder, and keeps
// the lock file that pins them.
//
// A skill and its dependencies are installed together or not at all. Nothing is
// written until every digest and signature has been checked. The files are the
// publisher's, with nothing added, so the digest in the lock also tells whether a
// folder has been edited. A folder that is edited, or that the lock does not name,
// is replaced only under Force. A locked version never changes its digest, and a
// locked skill changes or loses its signer only under AcceptSigner.
package install

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/domain/skill"
)

// Installer works on one lock file.
type Installer struct {
	Hub  *client.Client
	Lock *Lock

	Force, RequireSignature, AcceptSigner bool

	releases map[string]*Release
}

// Action is what became of a skill.
type Action string

// The actions.
const (
	Installed Action = "installed"
	Replaced  Action = "replaced"
	Unchanged Action = "unchanged"
	// Removed is for a dependency that nothing needs any more.
	Removed Action = "removed"
	// Noted is for a dependency that is not a package, and so has no files.
	Noted Action = "noted"
)

// Change is what happened to one skill.
type Change struct {
	Action   Action        `json:"action"`
	Skill    string        `json:"skill"`
	Version  string        `json:"version"`
	Previous string        `json:"previous,omitempty"`
	Folder   string        `json:"folder,omitempty"`
	Digest   string        `json:"digest"`
	Signer   string        `json:"signer,omitempty"`
	Findings []api.Finding `json:"findings,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
}

// Failure is a skill that could not be installed, and was left as it was.
type Failure struct {
	Skill string
	Err   error
}

// Report is the outcome of a command. Its failures do not undo its changes.
type Report struct {
	Changes  []Change
	Failures []Failure
}

func (r *Report) add(subject string, changes []Change, err error) {
	if err != nil {
		r.Failures = append(r.Failures, Failure{subject, err})
	}
	for _, change := range changes {
		if !slices.ContainsFunc(r.Changes, func(c Change) bool {
			return c.Skill == change.Skill && c.Version == change.Version && c.Folder == change.Folder
		}) {
			r.Changes = append(r.Changes, change)
		}
	}
}

// Want is a skill that the user names.
type Want struct {
	skill.Dependency
	// hasRange is false if the user gave no range, which differs from "@latest".
	hasRange bool
}

// ParseWant reads NAMESPACE/NAME or NAMESPACE/NAME@RANGE.
func ParseWant(text string) (Want, error) {
	dependency, err := skill.ParseDependency(strings.TrimSpace(text))
	return Want{dependency, strings.Contains(text, "@")}, err
}

// Install installs skills into dir, a skills folder relative to the lock. One that is
// wanted with no range keeps the range that the lock has for it.
func (in *Installer) Install(ctx context.Context, dir string, wanted []Want) (report Report) {
	requests := make([]request, len(wanted))
	for i, want := range wanted {
		if locked := in.Lock.find(dir, want.ID); locked != nil && !want.hasRange {
			want.Range = locked.wanted().Range
		}
		requests[i] = request{Dependency: want.Dependency, direct: true}
	}
	in.installAll(ctx, &report, dir, requests, false)
	return report
}

// Update moves locked skills and their dependencies to the newest versions that their ranges allow.
func (in *Installer) Update(ctx context.Context, entries []Entry) (report Report) {
	for _, dir := range dirsOf(entries) {
		var requests []request
		for _, entry := range entries {
			if entry.Dir() == dir {
				requests = append(requests, request{entry.wanted(), entry.Range != ""})
			}
		}
		in.installAll(ctx, &report, dir, requests, true)
	}
	return report
}

// installAll first tries all the requests together, since two skills may need a shared dependency to move at once. If that fails, it
// tries each alone.
func (in *Installer) installAll(ctx context.Context, report *Report, dir string, requests []request, upgrade bool) {
	try := func(requests []request) ([]Change, error) {
		p, err := in.plan(ctx, dir, requests, upgrade)
		if err != nil {
			return nil, err
		}
		changes, err := in.apply(ctx, p.steps, p.orphans, upgrade)
		if err != nil {
			return nil, err
		}
		return append(changes, p.endpoints...), nil
	}
	if len(requests) > 1 {
		if changes, err := try(requests); err == nil {
			report.add("", changes, nil)
			return
		}
	}
	for _, one := range requests {
		if one.direct || in.Lock.find(dir, one.ID) != nil {
			changes, err := try([]request{one})
			report.add(one.String(), changes, err)
		}
	}
}

// release fetches and checks a version, and caches it.
func (in *Installer) release(ctx context.Context, id skill.ID, version string) (*Release, error) {
	key := id.Key() + "@" + version
	if known := in.releases[key]; known != nil {
		return known, nil
	}
	described, err := in.Hub.Version(ctx, id.Namespace, id.Name, version)
	if err != nil {
		return nil, err
	}
	release, err := Check(ctx, in.Hub, id, version, described)
	if err != nil {
		return nil, fmt.Errorf("%s@%s is refused: %w", id, version, err)
	}
	if in.releases == nil {
		in.releases = map[string]*Release{}
	}
	in.releases[key] = release
	return release, nil
}
