package lifecycle

import (
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/hook"
)

// Announce audits a skill's change of state, and queues the notices to its owner and to hooks.
func Announce(ctx context.Context, tx *postgres.Tx, actor access.Caller, at time.Time, changed *skill.Skill, from api.State, reason string) error {
	detail := map[string]any{"from": from, "to": changed.State, "reason": reason}
	if changed.Successor != "" {
		detail["successor"] = changed.Successor
	}
	if err := tx.Audit(ctx, actor, at, postgres.Act{Action: "state_change", Subject: changed.ID, Detail: detail}); err != nil {
		return err
	}
	if err := hook.Announce(ctx, tx, actor, at, api.EventStateChanged, changed, changed.Current(), detail); err != nil {
		return err
	}
	return hook.NotifyOwner(ctx, tx, changed.Namespace, api.Notice{
		Event: api.EventStateChanged, At: at.UTC(),
		Transition: api.Transition{Skill: changed.String(), From: from, To: changed.State, Reason: reason},
	})
}
