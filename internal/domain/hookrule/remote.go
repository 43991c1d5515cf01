package hookrule

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/limits"
	"skillshub/internal/format/jsonyaml"
)

const defaultTimeout, maxTimeout = 2 * time.Second, 30 * time.Second

// remoteStep is the step of a webhook or a script: a guard if it is blocking, and an observer if not.
func remoteStep(c *checker, settings api.Action) step {
	if settings.TimeoutMS < 0 || int64(settings.TimeoutMS) > maxTimeout.Milliseconds() {
		c.fault("/action/timeout_ms", "out_of_range", "timeout_ms is %d: give 1 to %d", settings.TimeoutMS, maxTimeout.Milliseconds())
	}
	if !settings.Blocking {
		return step{observes: true, failsOpen: true}
	}
	if !CanBlock(c.Event) {
		c.fault("/action/blocking", "not_allowed", "%s has already happened, so it cannot be blocked: leave blocking out", c.Event)
	}
	return step{guard: c.askForVerdict, oncePerCall: true}
}

// CanBlock reports whether a hook on this event can still stop something.
func CanBlock(event string) bool { return !slices.Contains(pastEvents, event) }

// askForVerdict allows the call if the answer holds no verdict.
func (h *Hook) askForVerdict(ctx context.Context, effects Effects, e *Event) (Decision, error) {
	answer, err := effects.Ask(ctx, h, e, cmp.Or(time.Duration(h.Action.TimeoutMS)*time.Millisecond, defaultTimeout))
	// Some servers begin with a byte order mark, which must not turn a deny into no verdict.
	answer = bytes.TrimPrefix(answer, []byte("\uFEFF"))
	if err != nil || !jsonyaml.ValueOf(answer).IsObject() {
		return Decision{}, err
	}
	var verdict api.Verdict
	if err := json.Unmarshal(answer, &verdict); err != nil {
		return Decision{}, err
	}
	switch verdict.Verdict {
	case api.VerdictDeny:
		return h.deny(limits.Cut(verdict.Message, limits.MaxMessage)), nil
	case api.VerdictAllow:
		// Only an agent's params can be replaced. A skill's have been validated, and perhaps approved.
		if Present(verdict.Params) && e.Skill == nil {
			e.SetParams(verdict.Params)
		}
		if Present(verdict.Result) && e.Result != nil {
			e.SetResult(verdict.Result)
		}
	case "":
	default:
		return Decision{}, fmt.Errorf("its verdict is %.70q, and must be allow or deny", verdict.Verdict)
	}
	return Decision{}, nil
}

// Present reports whether a field was given. Null counts as absent, since typed clients send it for an unset field.
func Present(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }
