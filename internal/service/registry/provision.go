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
	"skillshub/internal/format/pluginfile"
)

// Provision publishes the skills of one version of a plugin together. Call Check, and then Provide.
type Provision struct {
	Plugin *pluginfile.Plugin
	Caller access.Caller
	// Execute allows smoke invokes that could act.
	Execute bool
	// Accepted is true if an admin has accepted what the scan finds.
	Accepted bool
	// Scanned is called between the scan and the smoke tests. See Intake.
	Scanned func() error

	// Check fills these in.
	Faults, Warnings []api.Fault
	Findings         []api.Finding

	// members holds the plugin's skills, each after those that it depends on.
	members []*member
	// planned holds the same skills by key, in the state that this version would leave them in.
	planned map[string]*skill.Skill
}

type member struct {
	*submission
	written *pluginfile.Skill
	tested  *plan
	// changed holds the releases that the latest plan activated or deactivated.
	changed []*skill.Release
	// needsSmoke is true if the latest plan needs a smoke test.
	needsSmoke bool
}

func (p *Provision) has(id skill.ID) bool {
	found, _ := p.Plugin.Skill(id)
	return found != nil
}

// collect adds a skill's refusal to Faults. It returns any other error, which is the hub's own.
func (p *Provision) collect(about *pluginfile.Skill, err error) error {
	if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Status >= http.StatusInternalServerError {
		return err
	}
	p.Faults = append(p.Faults, about.Locate(pluginfile.FaultsOf(err)...)...)
	return nil
}

// lookup finds a submission's dependencies. A plugin's skills see each other as planned, not as published.
func (s *Service) lookup(sub *submission) skill.Lookup {
	published := s.Catalog.Lookup(sub.caller)
	if sub.mirror != nil {
		return func(id skill.ID) *skill.Skill { return cmp.Or(sub.mirror.planned[id.Key()], published(id)) }
	}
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

// Check scans, plans and smoke-tests a plugin's skills, and stores nothing. What is wrong
// with them goes into Faults. The snapshot must be up to date.
func (s *Service) Check(ctx context.Context, p *Provision) error {
	namespace := s.Catalog.Namespace(p.Plugin.ID.Namespace)
	if namespace == nil {
		p.Faults = s.checkLookAlike(p.Caller, "/namespace", p.Plugin.ID.Namespace)
		namespace = s.newNamespace(p.Plugin.ID.Namespace)
	}
	for _, written := range dependencyOrder(p.Plugin) {
		if err := p.collect(written, s.addMember(p, written)); err != nil {
			return err
		}
	}

	if err := p.Scanned(); err != nil {
		return err
	}

	p.planned = map[string]*skill.Skill{}
	failures := make([]error, len(p.members))
	var smokes errgroup.Group
	smokes.SetLimit(parallelSmokes)
	for i, m := range p.members {
		if m.tested, failures[i] = s.planMember(ctx, s.Store.Reader, m, s.skillToPlan(m.submission), namespace); failures[i] != nil {
			continue
		}
		p.Warnings = append(p.Warnings, m.written.Locate(s.warnings(m.submission, m.tested)...)...)
		if m.tested.smoke.Level = cmp.Or(m.tested.smoke.Level, api.SmokeNone); m.needsSmoke {
			smokes.Go(func() error {
				failures[i] = s.smokeTest(ctx, m.submission, m.tested)
				return nil
			})
		}
	}
	_ = smokes.Wait() // each failure is kept, so that one does not hide another
	for i, m := range p.members {
		if err := p.collect(m.written, failures[i]); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// dependencyOrder lists a plugin's skills, each after those that it needs. A cycle is left for the plan to refuse.
func dependencyOrder(plugin *pluginfile.Plugin) (ordered []*pluginfile.Skill) {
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

func (s *Service) addMember(p *Provision, written *pluginfile.Skill) (err error) {
	sub := &submission{Manifest: written.Manifest, caller: p.Caller, kind: written.Kind, source: written.Source, provision: p}
	if p.Execute {
		sub.options.Smoke = api.SmokeExecute
	}
	if sub.version, err = skill.ParseVersion(sub.Version); err != nil {
		return err
	}
	if written.Package != nil {
		if sub.packaged, err = scanPackage(written.Files, written.Package); err != nil {
			return err
		}
		s.setDocument(sub)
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
		return nil, purgedError(target)
	case len(target.Releases) > 0 && !target.MadeBy(plugin):
		return nil, api.Refuse(api.CodeConflict, api.Faultf("/skill/name", "not_its_own", "%s is already published, and not by this plugin: give the skill another name", target.ID))
	}
	var serving *skill.Release
	if target.State.Live() {
		serving = target.Current()
	} else {
		target.RenewedAt, target.Down = s.Now(), false
	}
	switch target.State {
	case api.StateZombie:
		target.Revive()
	case api.StateRetired:
		target.Enter(api.StateActive, "")
		target.Successor = ""
	}
	target.Plugin, target.Claim = plugin.String(), skill.Provided

	p, err := s.plan(ctx, db, m.submission, target, namespace)
	if p == nil || p.release == nil {
		return nil, err
	}
	// A release that passed before is tested again only if the test cannot act.
	mayTest := p.isNew || len(s.Smoke.WouldAct(m.kind, m.Manifest, m.provision.Execute)) == 0
	m.needsSmoke = mayTest && p.release != serving && p.release.Hold != skill.Held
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
