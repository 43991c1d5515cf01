package hookrule

import (
	"cmp"
	"context"
	"time"

	"skillshub/api"
)

const (
	defaultExpiry = 24 * time.Hour
	// maxExpiry must not exceed the default retention of tasks, since a parked call is a task.
	maxExpiry = 7 * 24 * time.Hour
)

// approveAction parks the call until someone approves it.
var approveAction = action{
	events: beforeEvents,
	fields: []string{"message", "expires_in"},
	compile: func(c *checker, settings api.Action) step {
		if time.Duration(settings.ExpiresIn) > maxExpiry {
			c.fault("/action/expires_in", "out_of_range", "expires_in is %s: give at most %s", settings.ExpiresIn, api.Duration(maxExpiry))
		}
		c.checkLength("message", settings.Message, maxMessage)
		park := func(context.Context, Effects, *Event) (Decision, error) { return Decision{Park: true}, nil }
		return step{guard: park, mayPark: true, skipIfApproved: true}
	},
}

// Expiry returns how long a call that the hook parks may wait.
func (h *Hook) Expiry() time.Duration {
	return cmp.Or(time.Duration(h.Action.ExpiresIn), defaultExpiry)
}
