package hookrule

import (
	"context"
	"fmt"
	"slices"
	"time"

	"skillshub/api"
)

// quotaAction allows a number of calls in each window of time.
var quotaAction = action{
	events: slices.Concat(beforeEvents, agentEvents),
	fields: []string{"message", "limit", "window", "key"},
	compile: func(c *checker, settings api.Action) step {
		c.require(settings.Limit > 0, "limit", `a limit of 1 or more, such as "limit": 100`)
		c.require(settings.Window > 0, "window", `a window, such as "window": "1h"`)
		q := quota{Hook: c.Hook}
		if settings.Key != "" {
			q.key = c.compile("/action/key", settings.Key, false)
		}
		c.checkLength("message", settings.Message, maxMessage)
		// An approved call spent its quota before it was parked.
		return step{guard: q.spend, oncePerCall: true, skipIfApproved: true}
	},
}

type quota struct {
	*Hook
	// key says whose quota a call spends. With none, it is the caller's.
	key *expression
}

func (q quota) spend(ctx context.Context, effects Effects, e *Event) (Decision, error) {
	key := e.Caller.ID
	if q.key != nil {
		computed, err := q.key.json(e)
		if err != nil {
			return Decision{}, err
		}
		key = string(computed)
	}
	windowEnds, allowed, err := effects.SpendQuota(ctx, q.Hook, key)
	if err != nil || allowed {
		return Decision{}, err
	}
	reason := fmt.Sprintf("allows %d calls in %s: try again at %s", q.Action.Limit, q.Action.Window, windowEnds.UTC().Format(time.RFC3339))
	decision := q.Refuse(api.CodeQuotaExceeded, q.Action.Message, reason)
	decision.RetryAt = windowEnds
	return decision, nil
}
