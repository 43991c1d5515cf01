package registry

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/lifecycle"
)

const maxReason = 1000

// errDryRun rolls back a change that has passed every check.
var errDryRun = errors.New("dry run")

var settableStates = []api.State{api.StateActive, api.StateDeprecated, api.StateRetired}

// SetState deprecates, retires, restores or pins a skill. Bringing a zombie or a
// retired skill back to life reruns its smoke invoke.
func (s *Service) SetState(ctx context.Context, caller access.Caller, id skill.ID, change api.StateChange, execute bool) (api.Skill, error) {
	known, err := s.findOwned(ctx, caller, api.ScopePublish, id)
	repins := err == nil && change.Pinned != nil && *change.Pinned != known.Pinned
	if repins {
		err = caller.RequireIn(api.ScopeAdmin, known.Namespace)
	}
	if err != nil {
		return api.Skill{}, err
	}
	if err := api.Refuse(api.CodeInvalidRequest, s.checkStateChange(caller, known, &change)...); err != nil {
		return api.Skill{}, err
	}
	if err := checkIfState(known.Skill, change.IfState); err != nil {
		return api.Skill{}, err
	}
	var affected *api.Affected
	if change.State == api.StateDeprecated || change.State == api.StateRetired {
		if affected, err = s.Usage.Affected(ctx, caller, known, nil); err != nil {
			return api.Skill{}, err
		}
	}
	restores := (change.Restore || change.State.Live()) && !known.State.Live()
	if restores && known.Current != nil && !change.DryRun {
		if err := s.retest(ctx, known.Skill, known.Current, known.Current.Endpoint, execute); err != nil {
			return api.Skill{}, err
		}
	}

	err = s.edit(ctx, id, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill) error {
		if err := checkIfState(locked, change.IfState); err != nil {
			return err
		}
		if repins {
			locked.Pinned = *change.Pinned
			act := postgres.Act{Action: "pin", Subject: locked.ID, Detail: map[string]any{"pinned": locked.Pinned}}
			if err := tx.Audit(ctx, caller, s.Now(), act); err != nil {
				return err
			}
		}
		if change.Restore {
			change = restoration(locked, known.State, change)
		}
		if change.State != "" {
			if err := s.changeState(ctx, tx, caller, locked, change, restores); err != nil {
				return err
			}
		}
		if change.DryRun {
			return errDryRun
		}
		return tx.SaveSkill(ctx, locked)
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return api.Skill{}, err
	}
	described := s.Browse.Describe(caller, s.Catalog.Entry(id))
	described.Affected, described.DryRun = affected, change.DryRun
	return described, nil
}

func checkIfState(target *skill.Skill, expected api.State) error {
	if expected != "" && expected != target.State {
		return api.Problemf(api.CodeConflict, "%s is now %s, not %s, so nothing was changed: look at it again", target.ID, target.State, expected)
	}
	return nil
}

// restoration fills in the state that a restore leads to. seen is the state when the request began.
func restoration(locked *skill.Skill, seen api.State, change api.StateChange) api.StateChange {
	change.State = api.StateActive
	// A call may have revived the zombie during its smoke invoke.
	if deprecated, reason := locked.Deprecation(); deprecated && seen == api.StateZombie {
		change.State, change.Reason, change.Successor = api.StateDeprecated, reason, locked.Successor
	}
	return change
}

func (s *Service) changeState(ctx context.Context, tx *postgres.Tx, caller access.Caller, locked *skill.Skill, change api.StateChange, tested bool) error {
	from := locked.State
	noDetails := change.Reason == "" && change.Successor == ""
	if from == change.State && (noDetails || change.Reason == locked.Reason && change.Successor == locked.Successor) {
		return nil
	}
	if noDetails && change.State == api.StateRetired && from != api.StateActive {
		// Keep the reason and successor that the deprecation gave, since callers still need them.
		change.Reason, change.Successor = locked.Reason, locked.Successor
	}
	if change.State.Live() && !from.Live() {
		if !tested {
			return api.Problemf(api.CodeConflict, "%s became %s just now: send the request again to restore it", locked.ID, from)
		}
		locked.RenewedAt, locked.Down = s.Now(), false
	}
	if from == api.StateRetired && change.State != from {
		if locked.Claim == skill.Reserved {
			return ownedByPlugin(locked)
		}
		if locked.Claim == "" {
			// Restoring a skill of a removed plugin makes it an ordinary skill.
			locked.Plugin = ""
		}
	}
	if deprecated, _ := locked.Deprecation(); !deprecated && change.State == api.StateDeprecated {
		locked.DeprecatedAt = s.Now()
	}
	locked.Enter(change.State, change.Reason)
	// The state is now the owner's choice, which a returning tool must not undo.
	locked.Successor, locked.Vanished = change.Successor, false
	if from == api.StateRetired {
		if err := s.checkStillPublic(caller, locked, locked.Releases...); err != nil {
			return err
		}
	}
	return lifecycle.Announce(ctx, tx, caller, s.Now(), locked, from, change.Reason)
}

// checkStateChange also rewrites the successor as the hub spells it.
func (s *Service) checkStateChange(caller access.Caller, known *catalog.Entry, change *api.StateChange) (faults []api.Fault) {
	onlyPins := change.State == "" && change.Pinned != nil && change.Reason == "" && change.Successor == ""
	if change.IfState != "" && change.IfState != api.StateZombie && !slices.Contains(settableStates, change.IfState) {
		faults = append(faults, api.Faultf("/if_state", "enum", "if_state is %.70q: give the state that the skill was seen in", change.IfState))
	}
	if change.Restore {
		if change.State != "" || change.Reason != "" || change.Successor != "" {
			faults = append(faults, api.Faultf("/restore", "not_allowed", "restore chooses the state: leave out state, reason and successor"))
		}
		return faults
	}
	if !onlyPins && !slices.Contains(settableStates, change.State) {
		faults = append(faults, api.Faultf("/state", "enum", "state is %.70q: give one of %q", change.State, settableStates))
	}
	if length := utf8.RuneCountInString(change.Reason); length > maxReason {
		faults = append(faults, api.Faultf("/reason", "too_long", "the reason has %d characters: shorten it to %d", length, maxReason))
	}
	if change.Successor == "" {
		return faults
	}
	id, err := skill.ParseID(s.Catalog.ExpandToolName(caller, change.Successor))
	successor := s.Catalog.Visible(caller, id)
	switch {
	case err != nil:
		return append(faults, api.Faultf("/successor", "invalid_name", "%v", err))
	case change.State == api.StateActive:
		return append(faults, api.Faultf("/successor", "not_allowed", "an active skill has no successor: deprecate or retire it, or leave the successor out"))
	case successor == nil || successor.State == api.StateRetired || successor.Row == known.Row:
		return append(faults, api.Faultf("/successor", "not_found", "%s is not another skill in service: publish the successor first", id))
	}
	change.Successor = successor.String()
	return faults
}

// Purge deletes a skill's content for good. Its name and versions cannot be used again, and its audit log is kept.
func (s *Service) Purge(ctx context.Context, caller access.Caller, id skill.ID) error {
	known, err := s.findOwned(ctx, caller, api.ScopeAdmin, id)
	if err != nil || known.Purged {
		return err
	}
	return s.edit(ctx, id, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill) error {
		if locked.Claim != "" {
			return ownedByPlugin(locked)
		}
		act := postgres.Act{Action: "purge", Subject: locked.ID, Detail: map[string]any{"versions": len(locked.Releases)}}
		if err := tx.Audit(ctx, caller, s.Now(), act); err != nil {
			return err
		}
		if err := s.changeState(ctx, tx, caller, locked, api.StateChange{State: api.StateRetired, Reason: "purged"}, false); err != nil {
			return err
		}
		if err := tx.Purge(ctx, locked); err != nil {
			return err
		}
		return tx.SaveSkill(ctx, locked)
	})
}
