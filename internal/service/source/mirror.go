package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/origin"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/imported"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/registry"
	"skillshub/internal/transport"
)

// mirrorTimeout limits the reading of another hub, with its downloads.
const mirrorTimeout = 10 * time.Minute

// hubSource mirrors a namespace of another hub. It downloads and verifies all that is new before it writes anything.
var hubSource = sourceType{check: checkHub, read: (*run).readHub, remove: (*run).removeTools}

func checkHub(_ *Service, settings *api.SourceSettings) []api.Fault {
	faults := checkURLField("url", settings.URL)
	if _, err := origin.ParseAddress(settings.URL); err != nil && len(faults) == 0 {
		faults = append(faults, api.Faultf("/url", "invalid_url", "url %v", err))
	}
	isLabel := func(pattern string) bool { return strings.Contains(pattern, ":") }
	if slices.ContainsFunc(slices.Concat(settings.Include, settings.Exclude), isLabel) {
		faults = append(faults, api.Faultf("/include", "invalid_pattern", "a hub source's patterns match the names of skills, such as get_*"))
	}
	return append(faults, refuseToolSettings(settings)...)
}

// mirror is one sync of a hub source.
type mirror struct {
	*run
	writer *registry.Mirror
	origin *origin.Hub
	spool  spool

	// wanted holds the origin's skills that the patterns select, and offered counts all of its skills.
	wanted  []*origin.Skill
	offered int
	// wantedKeys holds the keys that the wanted skills have on this hub.
	wantedKeys map[string]bool
	// downloads holds the versions to publish or amend.
	downloads []*download
	refusals  refusals
	// changes holds what is to be reported, by the origin's name for each skill.
	changes map[string][]api.SourceChange
}

func (r *run) readHub(ctx context.Context) (reading, error) {
	address, err := origin.ParseAddress(r.settings.URL)
	if err != nil {
		return reading{}, err
	}
	identity, err := r.Vault.Identity(r.id.Namespace, address.Base)
	if err != nil {
		return reading{}, err
	}
	r.loadSkills()
	m := &mirror{
		run: r, origin: &origin.Hub{Client: r.Client, Identity: identity, Address: address}, changes: map[string][]api.SourceChange{},
		writer: &registry.Mirror{Caller: r.caller, Source: r.id, Review: r.settings.Review && len(r.skills) > 0, DryRun: r.dryRun},
	}
	if r.caller.ID == follower.ID {
		// A timer must not let a copy depend on a private skill that the source's owner cannot see.
		m.writer.Caller.Namespaces = access.Patterns{r.id.Namespace}
	}
	limited, cancel := context.WithTimeout(ctx, mirrorTimeout)
	defer cancel()
	if err := m.read(limited); err != nil {
		if limited.Err() != nil && ctx.Err() == nil {
			err = transport.SourceFailed(api.ReasonTimeout, "the origin was not read within %s: mirror fewer skills with include", mirrorTimeout)
		}
		m.spool.close()
		return reading{}, err
	}
	return reading{apply: m.apply}, nil
}

func (m *mirror) read(ctx context.Context) (err error) {
	if err := m.readVisibility(ctx); err != nil {
		return err
	}
	selects := imported.Selector(m.settings.Include, m.settings.Exclude)
	wanted := func(name string) bool { return selects(&imported.Tool{Upstream: api.Upstream{Name: name}}) }
	if m.wanted, m.offered, err = m.origin.Skills(ctx, wanted); err != nil {
		return err
	}
	if err := m.loadRefusals(ctx); err != nil {
		return err
	}
	m.wantedKeys = map[string]bool{}
	for _, theirs := range m.wanted {
		m.wantedKeys[m.idOf(theirs).Key()] = m.whyNotMirrored(theirs) == ""
	}
	for _, theirs := range m.wanted {
		if why := m.whyNotMirrored(theirs); why != "" {
			m.report(theirs, api.SyncSkipped, "", why)
		} else if err := m.downloadNew(ctx, theirs); err != nil {
			return err
		}
	}
	// The namespace may have turned private just before something was published there.
	return m.readVisibility(ctx)
}

// readVisibility hides the copies as soon as their origin is known to be private, even if the sync then fails.
// A first sync fails instead, if it would have to hide other people's skills.
func (m *mirror) readVisibility(ctx context.Context) error {
	private, err := m.originIsPrivate(ctx)
	hasCopies := m.stored != nil && m.stored.URL == m.settings.URL && len(m.skills) > 0
	if hasCopies && m.originHasClosed(ctx, err) {
		reason := api.ReasonNotFound
		if origin.Refused(err, api.CodeUnauthorized) {
			reason = api.ReasonUnauthorized
		}
		private = true
		err = transport.SourceFailed(reason, "the origin does not show the namespace, so it is taken to be private, "+
			"and its copies are hidden too: store a credential whose token covers it")
	} else if err != nil {
		return err
	}
	m.writer.Private = m.writer.Private || private
	if hasCopies {
		_, hideErr := m.hide(ctx)
		return cmp.Or(hideErr, err)
	}
	own := m.Catalog.Namespace(m.id.Namespace)
	if m.writer.Private && own != nil && own.Visibility == api.Public && m.Registry.SharesNamespace(m.writer) {
		return transport.SourceFailed(api.ReasonPrivateOrigin,
			"the origin is private, and %s is public and has other skills: make it private, or mirror into another namespace", own.Name)
	}
	return nil
}

// originHasClosed reports whether a refusal means that the public can no longer read the origin. A hub never deletes a
// namespace, so one that it has stopped showing has turned private. A 401 may only mean that the credential has expired.
func (m *mirror) originHasClosed(ctx context.Context, refusal error) bool {
	if origin.Refused(refusal, api.CodeUnauthorized) {
		anonymous := origin.Hub{Client: m.Client, Address: m.origin.Address}
		if _, refusal = anonymous.Visibility(ctx); origin.Refused(refusal, api.CodeUnauthorized) {
			return !m.RequireAuth
		}
	}
	return origin.Refused(refusal, api.CodeNotFound)
}

// originIsPrivate also counts a public namespace that needs a token there, and would need none here.
func (m *mirror) originIsPrivate(ctx context.Context) (bool, error) {
	visibility, err := m.origin.Visibility(ctx)
	if err != nil {
		return false, err
	}
	if visibility != api.Public || m.RequireAuth {
		return visibility != api.Public, nil
	}
	return m.origin.RequiresToken(ctx)
}

// hide keeps a private origin's copies from the public. It reports true if it had to hold them, since the namespace must stay public.
func (m *mirror) hide(ctx context.Context) (withheld bool, err error) {
	if !m.writer.Private {
		return false, nil
	}
	if private, err := m.Registry.Conceal(ctx, m.writer); private || err != nil {
		return false, err
	}
	for _, own := range m.skills {
		err = errors.Join(err, m.Registry.Withhold(ctx, m.writer, own.Skill))
	}
	return true, err
}

// whyNotMirrored returns "" if a skill's versions and state can be copied.
func (m *mirror) whyNotMirrored(theirs *origin.Skill) string {
	traits, entry := theirs.Kind.Traits(), m.Catalog.Entry(m.idOf(theirs))
	switch {
	case traits.Imported:
		return "it is an imported tool, which only its own hub can call: import its server here"
	case traits == api.Traits{}:
		return "this hub does not know its kind: upgrade the hub"
	case !traits.Packaged && !traits.Direct:
		return "skills of the kind " + string(theirs.Kind) + " cannot be mirrored: publish it here"
	case !traits.Packaged && m.idOf(theirs).Key() != theirs.Key():
		return "its manifest names the namespace " + theirs.Namespace + ": mirror it into a namespace of that name"
	case entry == nil:
		return ""
	case !m.writer.Owns(entry.Skill, theirs.Name):
		return entry.String() + " is not this source's skill, and a source takes over no other"
	case entry.Purged:
		return "its copy was purged, and that name cannot be used again"
	case entry.Kind != theirs.Kind:
		return "its copy is of the kind " + string(entry.Kind) + ", which cannot change"
	}
	return ""
}

// idOf returns the name that a skill has, or would have, on this hub.
func (m *mirror) idOf(theirs *origin.Skill) skill.ID {
	return skill.ID{Namespace: m.id.Namespace, Name: theirs.Name}
}

// copyOf returns the latest state of the mirror's copy of a skill, or nil.
func (m *mirror) copyOf(theirs *origin.Skill) *catalog.Entry {
	if entry := m.Catalog.Entry(m.idOf(theirs)); entry != nil && m.writer.Owns(entry.Skill, theirs.Name) {
		return entry
	}
	return nil
}

func (m *mirror) report(theirs *origin.Skill, action, version, reason string) {
	change := api.SourceChange{Upstream: theirs.Name, Action: action, Version: version, Reason: reason}
	if action != api.SyncSkipped || m.copyOf(theirs) != nil {
		change.Skill = m.idOf(theirs).String()
	}
	if !slices.Contains(m.changes[theirs.Name], change) {
		m.changes[theirs.Name] = append(m.changes[theirs.Name], change)
	}
}
