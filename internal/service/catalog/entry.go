package catalog

import (
	"encoding/json"
	"fmt"
	"iter"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/schema"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/search"
)

// Entry is one skill in the snapshot. It is shared, and must not be changed.
type Entry struct {
	// The fields that a plain search reads come first, to share one cache line.
	// HitJSON is the entry's Hit, encoded once and cut off before the score's value.
	HitJSON []byte
	cell    *namespaceCell
	// Plain says that HitJSON suits every caller, unless a hook asks for approvals.
	Plain bool

	*skill.Skill
	// Current is nil while every version is yanked or held.
	Current *skill.Release
	// Manifest is the current version's, as compact JSON.
	Manifest []byte
	Health   api.Health
	facets

	key string
}

// facets is the few fields of a manifest that are kept decoded, for lists and filters.
type facets struct {
	Title, Description, Category    string
	Tags, Capabilities, Permissions []string
	fallbacks                       []string
}

// newEntry also returns the text to index, or nil if the index already has it from old.
func newEntry(stored postgres.Stored, record api.Health, cell *namespaceCell, old *Entry) (*Entry, *search.Analyzed, error) {
	entry := &Entry{
		Skill: stored.Skill, Current: stored.Current(), Manifest: stored.Manifest, Health: record,
		key: stored.Key(), cell: cell,
	}
	if entry.Current == nil {
		return entry, nil, nil
	}
	var text *search.Analyzed
	if old != nil && old.discoverable() && old.Current.Digest == entry.Current.Digest {
		entry.facets = old.facets
	} else {
		spec, err := manifest.Load(entry.Manifest)
		if err != nil {
			return nil, nil, fmt.Errorf("stored manifest of %s: %w", entry.ID, err)
		}
		entry.facets = facets{
			spec.Title, spec.Description, spec.Category, spec.Tags, spec.Capabilities, spec.Permissions, fallbackKeys(spec.Fallback),
		}
		document := documentOf(entry.key, &spec)
		document.Content = fingerprintOf(stored, spec)
		text = search.Analyze(document)
	}
	traits := entry.Kind.Traits()
	entry.Plain = entry.Successor == "" && (traits.Direct || traits.TextOnly) && !hookrule.IsDangerous(entry.Category)
	encoded, err := json.Marshal(entry.Hit())
	if err != nil {
		return nil, nil, err
	}
	entry.HitJSON = encoded[:len(encoded)-len("0}")]
	return entry, text, nil
}

// Key is the skill's folded name, computed once. Lists are sorted by it.
func (e *Entry) Key() string { return e.key }

// Settings returns the entry's namespace.
func (e *Entry) Settings() *api.Namespace { return e.cell.settings.Load() }

// VisibleTo reports whether a caller may know of the skill. Every list, search and look-up for a caller goes by this.
func (e *Entry) VisibleTo(caller access.Caller) bool { return caller.SeesSkill(e.Settings(), e.key) }

// SelectFor returns the release that a range picks among those that the caller's toolsets allow, or nil.
func (e *Entry) SelectFor(caller access.Caller, wanted skill.Range) *skill.Release {
	ranges := caller.Ranges(e.key)
	if wanted.String() != "" {
		ranges = append(ranges, wanted)
	}
	if len(ranges) == 0 {
		return e.Current
	}
	return e.SelectInAll(ranges)
}

// CategoryOf returns the category by which hooks treat a version, given its own. A dangerous current version makes the
// others dangerous too: they often share its endpoint, so pinning one would be a way around approval.
func (e *Entry) CategoryOf(own string) string {
	if hookrule.IsDangerous(e.Category) {
		return e.Category
	}
	return own
}

// Describe returns a release as hooks see it.
func (e *Entry) Describe(release *skill.Release, spec *api.Spec) *api.EventSkill {
	described := hookrule.Describe(e.Skill, release, spec)
	described.Category = e.CategoryOf(spec.Category)
	return described
}

func (e *Entry) discoverable() bool { return e.Current != nil && e.State != api.StateRetired }

func (e *Entry) signed() bool {
	return e.Current != nil && e.cell.keyring.Load().HasActiveKey(e.Current.Signer)
}

// Signature describes a release's signature, or is nil if it has none.
func (e *Entry) Signature(release *skill.Release) *api.Signature {
	if release.Signer == "" {
		return nil
	}
	return &api.Signature{Fingerprint: release.Signer, Verified: e.cell.keyring.Load().HasActiveKey(release.Signer)}
}

func (e *Entry) signals() search.Signals {
	return search.Signals{Health: e.Health.Score, Zombie: e.State == api.StateZombie, Deprecated: e.State == api.StateDeprecated}
}

// Hit describes the entry as a search result. It leaves out the score, and the successor, which some callers may not see.
func (e *Entry) Hit() api.Hit {
	return api.Hit{
		Namespace: e.Namespace, Name: e.Name, Version: e.Current.Version.String(), Title: e.Title, Description: e.Description,
		Kind: e.Kind, State: e.State, StateReason: e.Reason, Endpoint: e.Current.Endpoint, Health: e.Health,
	}
}

// dependencyKeys yields the key of each dependency of each unyanked release.
func (e *Entry) dependencyKeys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, release := range e.Releases {
			for _, dependency := range release.Dependencies {
				if !release.Yanked && !yield(dependency.ID.Key()) {
					return
				}
			}
		}
	}
}

func documentOf(key string, spec *api.Spec) search.Document {
	document := search.Document{
		ID: key, Name: spec.Name, Title: spec.Title, Description: spec.Description, Category: spec.Category,
		Usage: spec.Usage, Tags: spec.Tags, Keywords: spec.Keywords,
	}
	for _, intent := range spec.Intents {
		if intent.Positive != "" {
			document.Intents = append(document.Intents, intent.Positive)
		} else {
			document.Negatives = append(document.Negatives, intent.Negative)
		}
	}
	for _, example := range spec.Examples {
		document.Examples = append(document.Examples, example.Query)
	}
	for _, field := range schema.Fields(spec.InputSchema) {
		document.Params = append(document.Params, field.Name, field.Description)
		document.Enums = append(document.Enums, field.Enum...)
	}
	return document
}

// Installable reports whether the entry is a package that is not retired and has a current version.
func (e *Entry) Installable() bool { return e.Kind.Packaged() && e.discoverable() }
