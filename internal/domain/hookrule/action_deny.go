package hookrule

import (
	"context"
	"slices"

	"skillshub/api"
)

// denyAction refuses the call.
var denyAction = action{
	events: slices.Concat(beforeEvents, afterEvents, agentEvents),
	fields: []string{"message"},
	compile: func(c *checker, settings api.Action) step {
		c.checkLength("message", settings.Message, maxMessage)
		hook := c.Hook
		return step{guard: func(context.Context, Effects, *Event) (Decision, error) { return hook.deny(settings.Message), nil }}
	},
}

func (h *Hook) deny(message string) Decision {
	return h.Refuse(api.CodeDenied, message, "denies this call")
}
