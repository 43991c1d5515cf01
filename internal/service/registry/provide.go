package registry

import (
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/lifecycle"
)

// Provide stores a checked provision, after planning it again under the skills' locks, and retires
// the plugin's other skills. The transaction must hold the graph lock.
func (s *Service) Provide(ctx context.Context, tx *postgres.Tx, p *Provision) error {
	plugin := p.Plugin.ID
	namespace, err := s.ensureNamespace(ctx, tx, p.Caller, plugin.Namespace)
	if err != nil {
		return err
	}
	ids := s.skillsOf(plugin)
	for _, m := range p.members {
		id := skill.ID{Namespace: namespace.Name, Name: m.Name}
		if err := tx.CreateSkill(ctx, id, m.kind, s.Now()); err != nil {
			return err
		}
		ids = append(ids, id)
	}
	locked, err := tx.LockSkills(ctx, ids...)
	if err != nil {
		return err
	}

	clear(p.planned)
	for _, m := range p.members {
		at := slices.IndexFunc(locked, func(stored postgres.Stored) bool { return stored.Key() == m.ID().Key() })
		if err := p.collect(m.written, s.provide(ctx, tx, m, locked[at].Skill, namespace)); err != nil {
			return err
		}
	}
	if err := api.Refuse(api.CodeInvalidPlugin, p.Faults...); err != nil {
		return err
	}
	dropped := slices.DeleteFunc(locked, func(stored postgres.Stored) bool { return p.has(stored.ID) })
	return s.retireAll(ctx, tx, p.Caller, dropped, skill.Reserved, "version "+p.Plugin.Version+" of the plugin "+plugin.String()+" does not provide it")
}

func (s *Service) provide(ctx context.Context, tx *postgres.Tx, m *member, locked *skill.Skill, namespace *api.Namespace) error {
	from, before := locked.State, servingOf(locked)
	final, err := s.planMember(ctx, tx.Reader, m, locked, namespace)
	if err != nil {
		return err
	}
	if err := s.store(ctx, tx, m.submission, final, m.tested); err != nil {
		return err
	}
	if locked.State != from {
		if err := lifecycle.Announce(ctx, tx, m.caller, s.Now(), locked, from, "provided by the plugin "+locked.Plugin); err != nil {
			return err
		}
	}
	return s.saveReleases(ctx, tx, m.caller, locked, before, m.changed...)
}

// Withdraw retires all of a plugin's skills, and sets their claim. The transaction must hold the graph lock.
func (s *Service) Withdraw(ctx context.Context, tx *postgres.Tx, caller access.Caller, plugin skill.ID, claim skill.Claim, reason string) error {
	locked, err := tx.LockSkills(ctx, s.skillsOf(plugin)...)
	if err != nil {
		return err
	}
	return s.retireAll(ctx, tx, caller, locked, claim, reason)
}

func (s *Service) retireAll(ctx context.Context, tx *postgres.Tx, caller access.Caller, skills []postgres.Stored, claim skill.Claim, reason string) error {
	for _, locked := range skills {
		if locked.Claim == "" || locked.Claim == claim {
			continue
		}
		if locked.Claim = claim; locked.State != api.StateRetired {
			retire := api.StateChange{State: api.StateRetired, Reason: reason, Successor: locked.Successor}
			if err := s.changeState(ctx, tx, caller, locked.Skill, retire, false); err != nil {
				return err
			}
		}
		if err := tx.SaveSkill(ctx, locked.Skill); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) skillsOf(plugin skill.ID) (ids []skill.ID) {
	for _, entry := range s.Catalog.EntriesIn(plugin.Namespace) {
		if entry.MadeBy(plugin) {
			ids = append(ids, entry.ID)
		}
	}
	return ids
}

// ownedByPlugin refuses a change that only the skill's plugin may make.
func ownedByPlugin(target *skill.Skill) error {
	return api.Problemf(api.CodeConflict, "%s belongs to the plugin %s: stage and activate a version of that, or remove it", target.ID, target.Plugin)
}
