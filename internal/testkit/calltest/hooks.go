package calltest

import (
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// PutHook saves a hook.
func PutHook(c *hubtest.Caller, name string, hook any) {
	c.Put("/v1/hooks/"+name, hook).Want(http.StatusOK)
}

// Before is a hook on before_call.
func Before(when string, action api.Action) api.Hook {
	return api.Hook{Event: api.EventBeforeCall, When: when, Action: action}
}

// After is a hook on after_call.
func After(when string, action api.Action) api.Hook {
	return api.Hook{Event: api.EventAfterCall, When: when, Action: action}
}

// Quota allows limit calls an hour.
func Quota(limit int) api.Action {
	return api.Action{Type: api.ActionQuota, Limit: limit, Window: api.Duration(time.Hour)}
}

// Compute sets target to the value of an expression.
func Compute(target, expression string) api.Action {
	return api.Action{Type: api.ActionSet, Compute: map[string]string{target: expression}}
}
