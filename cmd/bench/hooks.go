package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// hookedOverBare allows ten conditions to cost 15% of the throughput.
const hookedOverBare = 0.85

// guards are conditions that no call of the load meets. Each guards a call, so
// one that fired, or could not be evaluated, would fail the run.
var guards = []struct{ action, when string }{
	{"deny", `skill.namespace.startsWith("payroll") && !("admin" in caller.scopes)`},
	{"approve", `"files.write" in skill.permissions || "destructive" in skill.tags`},
	{"deny", `caller.name.endsWith("-staging") && !skill.idempotent`},
	{"deny", `context.user_id in ["u-17", "u-204", "u-3390"]`},
	{"approve", `context.?env.orValue("") == "production" && skill.category == "operations"`},
	{"approve", `has(params.amount) && params.amount > 10000`},
	{"deny", `params.to in ["KPW", "IRR", "SYP"] || params.from == params.to`},
	{"deny", `params.from.matches("^X(AU|AG|PT|PD)$") && context.plan != "enterprise"`},
	{"deny", `["password", "api_key", "secret"].exists(name, name in params)`},
	{"deny", `skill.name.startsWith("exchange") && context.plan == "suspended"`},
}

// hookCost is the same load on the same hub, with and without the guards.
type hookCost struct {
	bare, hooked sample
	// ratio is the median, over the rounds, of hooked ÷ bare within one round.
	ratio float64
}

func callWithContext(plan string) func([]byte, int64) []byte {
	return numbered(`{"request_id":"hooks-#","params":` + exchangeParams +
		`,"context":{"user_id":"u-1042","env":"production","plan":"` + plan + `"}}`)
}

func (c *gatewayCommand) measureHooks(ctx context.Context, h *hub, skill string) (hookCost, error) {
	calls := invocations(h.url, invokePath(skill), h.token)
	calls.body = callWithContext("team")

	rates := map[bool][]float64{}
	with := func(hooked bool) func(context.Context, time.Duration) (sample, error) {
		return func(ctx context.Context, length time.Duration) (sample, error) {
			if err := h.guard(ctx, skill, hooked); err != nil {
				return sample{}, err
			}
			got, err := calls.run(ctx, length)
			rates[hooked] = append(rates[hooked], got.perSecond)
			return got, err
		}
	}
	trials := []trial{{"Hub, no hooks", with(false)}, {"Hub, ten hooks", with(true)}}
	if err := h.lab.warmUp(ctx, c.RunLength/2, trials...); err != nil {
		return hookCost{}, err
	}
	clear(rates)
	samples, err := h.lab.interleave(ctx, c.Runs, c.RunLength, trials...)
	if err != nil {
		return hookCost{}, err
	}
	ratios := make([]float64, c.Runs)
	for round := range ratios {
		ratios[round] = rates[true][round] / rates[false][round]
	}
	return hookCost{samples[0], samples[1], median(ratios)}, nil
}

// guard saves or deletes the guards. It then proves that it did, with a call
// that only the last of them denies.
func (h *hub) guard(ctx context.Context, skill string, on bool) error {
	if on != h.guarded {
		for i, guard := range guards {
			change := call{method: http.MethodDelete, path: fmt.Sprint("/v1/hooks/guard", i), token: h.token, want: http.StatusNoContent}
			if on {
				change.method, change.want = http.MethodPut, http.StatusOK
				change.body, _ = json.Marshal(map[string]any{ // strings and a number cannot fail
					"event": "before_skill_call", "priority": i, "when": guard.when, "action": map[string]string{"type": guard.action},
				})
			}
			if _, err := h.fetch(ctx, change); err != nil {
				return err
			}
		}
		h.guarded = on
	}
	proof := call{method: http.MethodPost, path: invokePath(skill), token: h.token, body: callWithContext("suspended")(nil, 0), want: http.StatusOK}
	if on {
		proof.want = http.StatusForbidden
	}
	_, err := h.fetch(ctx, proof)
	return err
}
