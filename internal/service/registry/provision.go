package registry

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/pluginfile"
)

// Provision is the skills of one version of a plugin, on their way through the
// pipeline together. Check comes first, and Provide may follow.
type Provision struct {
	Plugin *pluginfile.Plugin
	Caller access.Caller
	// Execute allows smoke invokes that could act.
	Execute bool
	// Accepted is true if an admin has accepted what the scan finds.
	Accepted bool

	// Check fills these in.
	Faults, Warnings []api.Fault
	Findings         []api.Finding

	// members holds each skill after those of the plugin that it depends on.
	members []*member
	// planned holds the plugin's skills, by key, as this version leaves them.
	planned map[string]*skill.Skill
}

type member struct {
	*submission
	written *pluginfile.Skill
	tested  *plan
	// changed holds the releases that the latest plan put on offer, or took off it.
	changed []*skill.Release
	// untried is true if the latest plan needs a smoke invoke.
	untried bool
}

func (p *Provision) has(id skill.ID) bool {
	found, _ := p.Plugin.Skill(id)
	return found != nil
}

// note lists a skill's refusal among the faults, and returns any other error.
func (p *Provision) note(about *pluginfile.Skill, err error) error {
	if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Status >= http.StatusInternalServerError {
		return err
	}
	p.Faults = append(p.Faults, about.Locate(pluginfile.FaultsOf(err)...)...)
	return nil
}

// lookup finds a submission's dependencies. A plugin's skills see each other as
// its version has them.
func (s *Service) lookup(sub *submission) skill.Lookup {
	published := s.Catalog.Lookup(sub.caller)
	if sub.provision == nil {
		return published
	}
	return func(id skill.ID) *skill.Skill {
		found := published(id)
		if found != nil && found.MadeBy(sub.provision.Plugin.ID) && !sub.provision.has(id) {
			found = found.Clone()
			found.State = api.StateRetired
		}
		return cmp.Or(sub.provision.planned[id.Key()], found)
	}
}

// Check scans, plans and smoke-invokes a plugin's skills, with the snapshot up to
// date, and stores nothing. What is wrong with them goes into Faults.
func (s *Service) Check(ctx context.Context, p *Provision) error {
	namespace := s.Catalog.Namespace(p.Plugin.ID.Namespace)
	if namespace == nil {
		p.Faults = s.checkLookAlike(p.Caller, "/namespace", p.Plugin.ID.Namespace)
		namespace = s.newNamespace(p.Plugin.ID.Namespace)
	}
	if namespace.RequireSignature {
		p.Faults = p.Plugin.At("").Fault("signature_required", "%s takes only signed versions, and a plugin cannot be signed: use another namespace", namespace.Name)
		return nil
	}
	for _, written := range inOrder(p.Plugin) {
		if err := p.note(written, s.enlist(p, written)); err != nil {
			return err
		}
	}

	p.planned = map[string]*skill.Skill{}
	failures := make([]error, len(p.members))
	var smokes errgroup.Group
	smokes.SetLimit(parallelSmokes)
	for i, m := range p.members {
		if m.tested, failures[i] = s.planMember(ctx, s.Store.Reader, m, s.known(m.submission), namespace); failures[i] != nil {
			continue
		}
		p.Warnings = append(p.Warnings, m.written.Locate(s.warnings(m.submission, m.tested)...)...)
		if m.tested.smoke.Level = cmp.Or(m.tested.smoke.Level, api.SmokeNone); m.untried {
			smokes.Go(func() error {
				failures[i] = s.smokeTest(ctx, m.submission, m.tested)
				return nil
			})
		}
	}
	_ = smokes.Wait() // each failure is kept, so that one does not hide another
	for i, m := range p.members {
		if err := p.note(m.written, failures[i]); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// inOrder lists a plugin's skills, each after those that it needs. A cycle is left for the plan to refuse.
func inOrder(plugin *pluginfile.Plugin) (ordered []*pluginfile.Skill) {
	seen := map[*pluginfile.Skill]bool{}
	var visit func(*pluginfile.Skill)
	visit = func(written *pluginfile.Skill) {
		if written == nil || seen[written] {
			return
		}
		seen[written] = true
		for _, dependency := range written.Needs {
			needed, _ := plugin.Skill(dependency.ID)
			visit(needed)
		}
		ordered = append(ordered, written)
	}
	for _, written := range plugin.Skills {
		visit(written)
	}
	return ordered
}

func (s *Service) enlist(p *Provision, written *pluginfile.Skill) (err error) {
	sub := &submission{Manifest: written.Manifest, caller: p.Caller, kind: written.Kind, source: written.Source, provision: p}
	if p.Execute {
		sub.options.Smoke = api.SmokeExecute
	}
	if sub.version, err = skill.ParseVersion(sub.Version); err != nil {
		return err
	}
	if written.Package != nil {
		if sub.packaged, err = examine(written.Files, written.Package); err != nil {
			return err
		}
		sub.source = bundle.Document(s.spelling(sub.ID()), sub.Version, sub.Files)
		sub.Digest = bundle.Digest(sub.source)
		for _, finding := range sub.Findings {
			finding.File = path.Join(written.Path, finding.File)
			p.Findings = append(p.Findings, finding)
		}
	}
	p.members = append(p.members, &member{submission: sub, written: written})
	return nil
}

// planMember is plan for a plugin's skill: it leaves target in service, with this release current.
func (s *Service) planMember(ctx context.Context, db postgres.Reader, m *member, target *skill.Skill, namespace *api.Namespace) (*plan, error) {
	plugin := m.provision.Plugin.ID
	switch {
	case target.Purged:
		return nil, spent(target)
	case len(target.Releases) > 0 && !target.MadeBy(plugin):
		return nil, api.Refuse(api.CodeConflict, api.Faultf("/skill/name", "not_its_own", "%s is already published, and not by this plugin: give the skill another name", target.ID))
	}
	var serving *skill.Release
	if target.State.Live() {
		serving = target.Current()
	} else if target.RenewedAt, target.Down = s.Now(), false; target.State == api.StateZombie {
		target.Revive()
	} else {
		target.Enter(api.StateActive, "")
		target.Successor = ""
	}
	target.Plugin, target.Claim = plugin.String(), skill.Provided

	p, err := s.plan(ctx, db, m.submission, target, namespace)
	if p == nil || p.release == nil {
		return nil, err
	}
	// A release that has passed before comes back without a call that could act.
	m.untried = p.release != serving && p.release.Hold != skill.Held && (p.isNew || len(s.Smoke.WouldAct(m.kind, m.Manifest, m.provision.Execute)) == 0)
	m.changed, m.provision.planned[target.Key()] = target.Serve(p.release), target
	if err != nil || p.isNew {
		return p, err
	}
	if p.release.Yanked {
		return nil, api.Refuse(api.CodeConflict, api.Faultf("/skill/version", "yanked", "%s@%s is yanked: DELETE its /yank first", target.ID, p.release.Version))
	}
	unmet := slices.Concat(skill.Resolve(m.ID(), m.Needs, s.lookup(m.submission)).Faults, s.checkPrivacy(m.submission, namespace))
	return p, api.Refuse(api.CodeDependencyUnresolved, unmet...)
}
