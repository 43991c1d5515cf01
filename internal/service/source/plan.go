package source

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/internal/domain/scan"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/catalog"
)

const maxToolName = 512

// step is what a sync does to one skill.
type step struct {
	api.SourceChange
	// skill is the snapshot's, or a new one. It is nil if nothing is to be written.
	skill *skill.Skill
	// vanished is true if the tool is gone. Otherwise endpoint is where it is.
	vanished bool
	endpoint string
	// manifest is set for a new version, and change too unless that is the first.
	manifest *manifest.Manifest
	change   *api.UpstreamChange
	// stale holds the held versions that the tool has moved on from, or that someone has yanked since the last sync.
	stale []*semver.Version
}

func (r *run) loadSkills() {
	r.loadSkillsBy(func(entry *catalog.Entry) string { return entry.Upstream })
}

func (r *run) loadSkillsBy(key func(*catalog.Entry) string) {
	for _, entry := range r.Catalog.EntriesIn(r.id.Namespace) {
		if skill.Fold(entry.Source) == r.id.Key() {
			r.skills[key(entry)] = entry
		}
	}
}

// update brings the skills in line with a listing.
func (r *run) update(ctx context.Context, listing imported.Listing) error {
	r.loadSkills()
	offered, unmatched := len(listing.Tools), r.unmatchedOverrides(listing.Tools)
	selects := imported.Selector(r.settings.Include, r.settings.Exclude)
	tools := slices.DeleteFunc(listing.Tools, func(tool imported.Tool) bool { return !selects(&tool) })
	listed := r.name(tools)
	for batch := range slices.Chunk(tools, batchSize) {
		steps := make([]step, len(batch))
		for i, tool := range batch {
			var err error
			if steps[i], err = r.plan(ctx, tool); err != nil {
				return err
			}
		}
		if err := r.apply(ctx, steps); err != nil {
			return err
		}
	}
	// A server that is starting up may list nothing.
	if listing.Incomplete != "" || offered == 0 {
		return nil
	}
	r.result.Changes = append(r.result.Changes, unmatched...)
	return r.deprecateOthers(ctx, listed, "its source, "+r.id.String()+", no longer offers it, or its patterns leave it out")
}

// unmatchedOverrides reports the overrides of tools that the source has never offered, which are probably misspelt.
func (r *run) unmatchedOverrides(tools []imported.Tool) (skipped []api.SourceChange) {
	unmatched := maps.Clone(r.settings.Overrides)
	for _, tool := range tools {
		delete(unmatched, tool.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(unmatched)) {
		if r.skills[name] == nil {
			reason := "it has an override, but the source offers no tool of this name: spell it as the source does"
			skipped = append(skipped, api.SourceChange{Upstream: name, Action: api.SyncSkipped, Reason: reason})
		}
	}
	return skipped
}

// name sets each tool's skill name, or marks it unusable, and returns the set of the tools' own names.
func (r *run) name(tools []imported.Tool) (listed map[string]bool) {
	listed = map[string]bool{}
	taken := map[string]bool{}
	for _, entry := range r.skills {
		taken[skill.Fold(entry.Name)] = true
	}
	var unnamed []string
	for i := range tools {
		tool := &tools[i]
		chosen := r.chosenName(tool.Name)
		switch own := r.skills[tool.Name]; {
		case tool.Name == "" || len(tool.Name) > maxToolName || strings.ContainsFunc(tool.Name, unicode.IsControl):
			tool.Name, tool.Unusable = fmt.Sprintf("%.70q", tool.Name), "its name must be one line of 1 to 512 bytes"
		case listed[tool.Name]:
			tool.Unusable = "the source lists another tool of this name"
		case own != nil:
			tool.Spec.Name = own.Name
		case chosen != "" && taken[skill.Fold(chosen)]:
			tool.Unusable = fmt.Sprintf("the name %.70q belongs to another tool: choose another in overrides", chosen)
		case chosen != "":
			tool.Spec.Name, taken[skill.Fold(chosen)] = chosen, true
		default:
			unnamed = append(unnamed, tool.Name)
		}
		listed[tool.Name] = true
	}
	names := imported.Names(unnamed, func(name string) bool { return taken[name] })
	for i := range tools {
		tools[i].Spec.Name = cmp.Or(tools[i].Spec.Name, names[tools[i].Name])
	}
	return listed
}

func (r *run) chosenName(tool string) string {
	return jsonyaml.ValueOf(r.settings.Overrides[tool]).Get("name").Str()
}

// plan decides what becomes of one tool. The error is the hub's own.
func (r *run) plan(ctx context.Context, tool imported.Tool) (step, error) {
	own, id := r.skills[tool.Name], skill.ID{Namespace: r.id.Namespace, Name: tool.Spec.Name}
	s := step{SourceChange: api.SourceChange{Upstream: tool.Name}, endpoint: tool.Endpoint}
	if own != nil {
		s.Skill = own.String()
	}
	definition, unusable := r.define(tool, id, own)
	if unusable != "" {
		s.Action, s.Reason = api.SyncSkipped, unusable
		return s, nil
	}
	s.Skill, s.skill = id.String(), &skill.Skill{ID: id, Kind: api.Kind(r.settings.Type), Source: r.id.String(), Upstream: tool.Name}
	if own != nil {
		s.skill = own.Skill
	}
	if err := r.planVersion(ctx, &s, own, definition); err != nil {
		return s, err
	}
	notes := definition.Notes
	if own != nil && own.Vanished {
		notes = append([]string{"restored, since the source offers it again"}, notes...)
	}
	if chosen := r.chosenName(tool.Name); chosen != "" && skill.Fold(chosen) != skill.Fold(id.Name) {
		notes = append(notes, "the name in overrides is ignored, since a skill keeps the name that it was imported under")
	}
	s.Reason = strings.TrimPrefix(strings.Join(append([]string{s.Reason}, notes...), "; "), "; ")
	return s, nil
}

// define returns a tool's manifest, or else why it is skipped.
func (r *run) define(tool imported.Tool, id skill.ID, own *catalog.Entry) (_ *imported.Definition, unusable string) {
	switch {
	case tool.Unusable != "":
		return nil, tool.Unusable
	case own == nil && r.Catalog.Entry(id) != nil:
		return nil, nameTaken(r.Catalog.Entry(id).Skill)
	case own != nil && own.Purged:
		return nil, "its skill was purged, and that name cannot be used again"
	case own != nil && own.State == api.StateRetired:
		return nil, "its skill is retired, and stays so until it is restored by hand"
	case own != nil && string(own.Kind) != r.settings.Type:
		return nil, fmt.Sprintf("its skill is of the kind %q, which cannot change: import it as another source", own.Kind)
	}
	tool.Spec.Namespace, tool.Spec.TimeoutMS = id.Namespace, r.settings.TimeoutMS
	// A name is chosen once, before the first import.
	overrides := jsonyaml.ValueOf(r.settings.Overrides[tool.Name])
	if overrides.Exists() {
		overrides = overrides.Without("name")
	}
	definition, err := imported.Define(tool, []byte(overrides))
	if err != nil {
		return nil, err.Error()
	}
	if faults := manifest.CheckPermissions(definition.Permissions, r.Catalog.Permissions()); len(faults) > 0 {
		return nil, faults[0].Message
	}
	return definition, ""
}

func nameTaken(by *skill.Skill) string {
	advice := `give the tool another name with the override {"name": "..."}`
	if by.Source != "" {
		advice += ", or import this as the source " + by.Source + ", which made that skill"
	}
	return by.String() + " is not this source's skill: " + advice
}

// planVersion compares a definition with the last that was released, and with any that is held since.
func (r *run) planVersion(ctx context.Context, s *step, own *catalog.Entry, definition *imported.Definition) error {
	var released *manifest.Manifest
	next, level := semver.New(1, 0, 0, "", ""), imported.Patch
	for _, release := range slices.Backward(s.skill.Releases) {
		held := release.Hold == skill.Held
		if !release.Promoted {
			continue
		} else if held && release.Yanked {
			s.stale = append(s.stale, release.Version)
			continue
		}
		stored, err := r.manifestOf(ctx, own, release)
		if err != nil {
			return err
		}
		changed, differences := imported.Compare(stored, definition.Manifest)
		switch {
		case changed == imported.Same && held:
			s.Action, s.Version, s.Reason = api.SyncHeld, stored.Version, "still waiting for an admin to release it"
			return nil
		case changed == imported.Same:
			s.Action, s.Version = api.SyncUnchanged, stored.Version
			return nil
		case held:
			s.stale = append(s.stale, release.Version)
			continue
		}
		released, level, next = stored, changed, changed.After(release.Version)
		s.change = &api.UpstreamChange{Level: string(level), Differences: differences}
		break
	}
	for s.skill.Release(next) != nil {
		next = level.After(next)
	}
	s.Version, s.manifest = next.String(), definition.As(next.String())
	s.Action, s.Reason = api.SyncPublished, describe(s.change)
	if hold := r.holdReason(released, s.manifest); hold != "" {
		s.Action, s.Reason = api.SyncHeld, hold+"; "+s.Reason
	}
	return nil
}

// manifestOf reads a stored manifest without compiling it, and without filling the gateway's cache.
func (r *run) manifestOf(ctx context.Context, own *catalog.Entry, release *skill.Release) (*manifest.Manifest, error) {
	if release == own.Current {
		return manifest.Read(own.Manifest)
	}
	content, err := r.Store.Content(ctx, own.Skill, release)
	if err != nil {
		return nil, err
	}
	return manifest.Read(content.Manifest)
}

// holdReason scans only the words that are new, so that what an admin has released does not hold each later version.
func (r *run) holdReason(released, next *manifest.Manifest) string {
	if findings := scan.Tool(imported.NewWords(released, next)); len(findings) > 0 {
		return fmt.Sprintf("the scan found %s (%s)", findings[0].Rule, findings[0].Message)
	}
	if r.settings.Review && len(r.skills) > 0 {
		return "the source's changes need an admin's review"
	}
	return ""
}

func describe(change *api.UpstreamChange) string {
	switch {
	case change == nil:
		return "new"
	case change.Level == string(imported.Major):
		return "a breaking change: " + change.Differences[0].Message
	case len(change.Differences) > 0:
		return "a change that may break callers: " + change.Differences[0].Message
	case change.Level == string(imported.Minor):
		return "a compatible change"
	}
	return "its words or settings changed"
}

// deprecateOthers deprecates the source's skills whose tools are not in the set.
func (r *run) deprecateOthers(ctx context.Context, listed map[string]bool, reason string) error {
	var steps []step
	for _, tool := range slices.Sorted(maps.Keys(r.skills)) {
		if own := r.skills[tool]; !listed[tool] && own.State != api.StateRetired {
			change := api.SourceChange{Upstream: own.Upstream, Skill: own.String(), Action: api.SyncDeprecated, Reason: reason}
			if own.Current != nil {
				change.Version = own.Current.Version.String()
			}
			steps = append(steps, step{SourceChange: change, skill: own.Skill, vanished: true})
		}
	}
	for batch := range slices.Chunk(steps, batchSize) {
		if err := r.apply(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}
