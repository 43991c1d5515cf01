package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/scan"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/collection"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/skillfile"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/registry"
)

const maxReason = 1000

// lastingRefusals are those that only a new commit can cure. The rest depend on the hub: its runner, quotas and other skills.
var lastingRefusals = []api.Code{api.CodeInvalidPackage, api.CodeInvalidManifest, api.CodeTooLarge, api.CodeVersionExists}

// outcome is what a sync did with one package.
type outcome struct {
	api.SourceChange
	// Keeps holds the folded names of the skills that are not to be deprecated, since the package is, or may be, theirs.
	Keeps []string `json:"keeps,omitempty"`
	// retry is true if the same package may pass next time.
	retry bool
}

// loadPackages keys the source's skills by their folded names. A package is known by its name, since its folder may move.
func (r *run) loadPackages() {
	r.loadSkillsBy(func(entry *catalog.Entry) string { return skill.Fold(entry.Name) })
}

func (r *run) removePackages(ctx context.Context, reason string) error {
	r.loadPackages()
	return r.deprecateOthers(ctx, nil, reason)
}

// namesByFolder returns the folded names of the source's skills, by the folder that each was first found in.
func (r *run) namesByFolder() map[string][]string {
	names := map[string][]string{}
	for name, entry := range r.skills {
		names[entry.Upstream] = append(names[entry.Upstream], name)
	}
	return names
}

// selectPackages reads the packages, and arranges those that the patterns select by their folder or their name.
func (r *run) selectPackages(ctx context.Context, found []collection.Found) ([]*collection.Item, error) {
	read := func(files *bundle.Bundle) (*skillfile.Skill, error) {
		return skillfile.Read(files, skillfile.Options{Namespace: r.id.Namespace})
	}
	selects, known := imported.AliasSelector(r.settings.Include, r.settings.Exclude), r.namesByFolder()
	var established, others []*collection.Item
	for _, one := range found {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		one.Label = printable(one.Label)
		item := collection.Identify(one, read)
		aliases := []string{item.Label, path.Base(item.Label), item.ID.Name}
		if item.Err != nil {
			for _, name := range known[item.Label] {
				aliases = append(aliases, r.skills[name].Name)
			}
		}
		switch {
		case !selects(slices.DeleteFunc(aliases, func(alias string) bool { return alias == "" })):
		case known[item.Label] != nil:
			established = append(established, item)
		default:
			others = append(others, item)
		}
	}
	// Of two packages with one name the first gets it, and that must not be a newcomer.
	return collection.Arrange(append(established, others...)), nil
}

// publishPackages publishes a commit's packages, and deprecates the skills that it lacks.
func (r *run) publishPackages(ctx context.Context, items []*collection.Item, commit string) (outcomes []outcome, _ error) {
	known, planned := r.namesByFolder(), map[string]bool{}
	for _, item := range items {
		o := outcome{SourceChange: api.SourceChange{Upstream: item.Label, Action: api.SyncSkipped, Reason: r.unpublishable(item)}}
		if item.Digest == "" {
			// A package that broke keeps its skill, though its name cannot be read.
			o.Keeps = slices.Concat(known[item.Label], []string{skill.Fold(path.Base(item.Label))})
		} else {
			o.Keeps = []string{skill.Fold(item.ID.Name)}
		}
		if own := r.skills[o.Keeps[0]]; own != nil {
			o.Skill = own.String()
		}
		if o.Reason == "" {
			if err := r.publishPackage(ctx, item, &o, planned); err != nil {
				return nil, err
			}
		}
		if o.Action == api.SyncPublished && o.Reason == "" {
			o.Reason = fmt.Sprintf("changed at the commit %.12s", commit)
		}
		o.Reason = printable(fmt.Sprintf("%.*s", maxReason, o.Reason))
		outcomes = append(outcomes, o)
	}
	return outcomes, r.finishPackages(ctx, outcomes)
}

// unpublishable says why an item is skipped without being tried, or returns "".
func (r *run) unpublishable(item *collection.Item) string {
	switch {
	case item.Open == nil:
		return "it is an endpoint's manifest, and a source takes only packages: send it with 'skillshub publish'"
	case api.CodeOf(item.Err) == collection.CodeDuplicateName:
		// The rest advises publish's --name, which on an import names the source.
		reason, _, _ := strings.Cut(explain(item.Err), ", or publish it alone")
		return reason + ", or exclude its folder"
	case item.Err != nil:
		return explain(item.Err)
	case item.SameAs != "":
		return "it is a copy of " + item.SameAs
	}
	switch existing := r.Catalog.Entry(item.ID); {
	case existing == nil:
	case skill.Fold(existing.Source) != r.id.Key():
		return existing.String() + " is not this source's skill: rename the package, or exclude it"
	case existing.Purged:
		return "its skill was purged, and that name cannot be used again"
	}
	return ""
}

// publishPackage fills in o. The error is the hub's own. planned gathers the skills that a dry run would publish.
func (r *run) publishPackage(ctx context.Context, item *collection.Item, o *outcome, planned map[string]bool) error {
	origin := registry.Origin{Source: r.id, Upstream: item.Label, Hold: r.settings.Review && len(r.skills) > 0}
	options := api.PublishOptions{Namespace: r.id.Namespace, DryRun: r.dryRun}
	if item.RenamedFrom != "" {
		options.Name = item.ID.Name
	}
	before := r.Catalog.Entry(item.ID)
	published, err := r.Registry.ImportPackage(ctx, r.publisher(), origin, item.Open, options)
	needsPlanned := slices.ContainsFunc(item.Needs, func(need skill.Dependency) bool { return planned[need.ID.Key()] })
	switch code := api.CodeOf(err); {
	case code == api.CodeDependencyUnresolved && r.dryRun && needsPlanned:
		o.Skill, o.Action, o.Reason = item.ID.String(), api.SyncPublished, "not checked in full, since a dry run stores none of its dependencies"
		planned[item.ID.Key()] = true
		return nil
	case code != "" && ctx.Err() == nil:
		o.Reason, o.retry = explain(err), !slices.Contains(lastingRefusals, code)
		return nil
	case err != nil:
		return err
	}

	o.Skill, o.Version, o.Action = published.Namespace+"/"+published.Name, published.Version, api.SyncPublished
	switch {
	case before != nil && releaseOf(before.Skill, published.Version) != nil:
		o.Action = api.SyncUnchanged
	case published.Held && scan.Severe(published.Findings):
		o.Action, o.Reason = api.SyncHeld, "the scan has a severe finding"
	case published.Held:
		o.Action, o.Reason = api.SyncHeld, "the source's changes need an admin's review"
	case !published.Current:
		o.Reason = "not the current version: a new major must be promoted, and an older version stays behind"
	case item.RenamedFrom != "":
		o.Reason = "named after its folder, since another package is named " + item.RenamedFrom + " too"
	case before == nil:
		o.Reason = "new"
	}
	planned[item.ID.Key()] = o.Action == api.SyncPublished
	return nil
}

// publisher confines a sync that nobody asked for to its namespace, so that a package cannot depend on another's private skill.
func (r *run) publisher() access.Caller {
	caller := r.caller
	if caller.ID == follower.ID {
		caller.Scopes, caller.Namespaces = []api.Scope{api.ScopePublish}, access.Patterns{r.id.Namespace}
	}
	return caller
}

// repeatPackages finishes a sync of a commit whose packages have all been tried before.
func (r *run) repeatPackages(ctx context.Context, outcomes []outcome) error {
	for i := range outcomes {
		if o := &outcomes[i]; o.Action != api.SyncSkipped {
			o.Action, o.Reason = api.SyncUnchanged, ""
		}
	}
	return r.finishPackages(ctx, outcomes)
}

// finishPackages does what publishing leaves: it restores, pins and deprecates skills, and yanks the held versions that are outdated.
func (r *run) finishPackages(ctx context.Context, outcomes []outcome) error {
	if err := r.Catalog.Sync(ctx); err != nil {
		return err
	}
	r.loadPackages()
	kept := map[string]bool{}
	for batch := range slices.Chunk(outcomes, batchSize) {
		steps := make([]step, len(batch))
		for i, o := range batch {
			steps[i] = r.finishingStep(o)
			for _, name := range o.Keeps {
				kept[name] = true
			}
		}
		if err := r.apply(ctx, steps); err != nil {
			return err
		}
	}
	return r.deprecateOthers(ctx, kept, "its source, "+r.id.String()+", no longer offers it, or its patterns leave it out")
}

func (r *run) finishingStep(o outcome) step {
	s, own := step{SourceChange: o.SourceChange}, r.skills[o.Keeps[0]]
	switch {
	case own == nil:
		return s
	case s.Action == api.SyncSkipped:
		// Its skill stays as it is, apart from its pin.
		if !own.Vanished && own.State != api.StateRetired {
			s.skill = own.Skill
		}
		return s
	case own.State == api.StateRetired:
		s.Action, s.Reason = api.SyncSkipped, "its skill is retired, and stays so until it is restored by hand"
		return s
	}
	s.skill = own.Skill
	offered := releaseOf(own.Skill, s.Version)
	for _, release := range own.Releases {
		if release != offered && release.Hold == skill.Held && !release.Yanked {
			s.stale = append(s.stale, release.Version)
		}
	}
	switch {
	case s.Action != api.SyncUnchanged || offered == nil:
	case offered.Yanked:
		s.Action, s.Reason = api.SyncSkipped, "its version is yanked: change the package, or undo the yank"
	case offered.Hold == skill.Held:
		s.Action, s.Reason = api.SyncHeld, "still waiting for an admin to release it"
	case own.Current != nil && own.Current.Version.GreaterThan(offered.Version):
		const behind = "the hub still serves %s, which is higher: yank that, or raise the package's version above it"
		s.Action, s.Reason = api.SyncSkipped, fmt.Sprintf(behind, own.Current.Version)
	}
	if own.Vanished {
		s.Reason = strings.TrimPrefix(s.Reason+"; restored, since the source offers it again", "; ")
	}
	return s
}

func releaseOf(of *skill.Skill, version string) *skill.Release {
	parsed, err := skill.ParseVersion(version)
	if err != nil {
		return nil
	}
	return of.Release(parsed)
}

// explain puts a refusal on one line, with the place of each fault.
func explain(err error) string {
	problem, ok := errors.AsType[*api.Problem](err)
	if !ok {
		return err.Error()
	}
	var faults []string
	for _, fault := range problem.Errors {
		if fault.File != "" {
			fault.Message = fault.Place() + ": " + fault.Message
		}
		faults = append(faults, fault.Message)
	}
	return cmp.Or(strings.Join(faults, "; "), problem.Detail)
}

// printable makes a repository's text fit to store and to show. Git allows any bytes in a name.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
