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

// Provide plans a checked provision again under the skills' locks, and leaves
// exactly its releases in service. The transaction must hold the graph's lock.
func (s *Service) Provide(ctx context.Context, tx *postgres.Tx, p *Provision) error {
	plugin := p.Plugin.ID
	namespace, err := s.homeOf(ctx, tx, p.Caller, plugin.Namespace)
	if err != nil {
		return err
	}
	ids := s.madeBy(plugin)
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
		if err := p.note(m.written, s.provide(ctx, tx, m, locked[at].Skill, namespace)); err != nil {
			return err
		}
	}
	if err := api.Refuse(api.CodeInvalidPlugin, p.Faults...); err != nil {
		return err
	}
	dropped := slices.DeleteFunc(locked, func(stored postgres.Stored) bool { return p.has(stored.ID) })
	return s.shelve(ctx, tx, p.Caller, dropped, skill.Reserved, "version "+p.Plugin.Version+" of the plugin "+plugin.String()+" does not provide it")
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
	return s.settle(ctx, tx, m.caller, locked, before, m.changed...)
}

// Withdraw retires all of a plugin's skills, and leaves them with this claim. The
// transaction must hold the graph's lock.
func (s *Service) Withdraw(ctx context.Context, tx *postgres.Tx, caller access.Caller, plugin skill.ID, claim skill.Claim, reason string) error {
	locked, err := tx.LockSkills(ctx, s.madeBy(plugin)...)
	if err != nil {
		return err
	}
	return s.shelve(ctx, tx, caller, locked, claim, reason)
}

func (s *Service) shelve(ctx context.Context, tx *postgres.Tx, caller access.Caller, skills []postgres.Stored, claim skill.Claim, reason string) error {
	for _, locked := range skills {
		if locked.Claim == "" || locked.Claim == claim {
			continue
		}
		if locked.Claim = claim; locked.State != api.StateRetired {
			if err := s.enter(ctx, tx, caller, locked.Skill, api.StateChange{State: api.StateRetired, Reason: reason, Successor: locked.Successor}, false); err != nil {
				return err
			}
		}
		if err := tx.SaveSkill(ctx, locked.Skill); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) madeBy(plugin skill.ID) (ids []skill.ID) {
	for _, entry := range s.Catalog.EntriesIn(plugin.Namespace) {
		if entry.MadeBy(plugin) {
			ids = append(ids, entry.ID)
		}
	}
	return ids
}

// claimed refuses a change that only a skill's plugin may make.
func claimed(target *skill.Skill) error {
	return api.Problemf(api.CodeConflict, "%s belongs to the plugin %s: stage and activate a version of that, or remove it", target.ID, target.Plugin)
}
