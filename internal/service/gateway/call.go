package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"
	"github.com/riverqueue/river"
	"go.opentelemetry.io/otel/trace"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/service/learning"
)

const (
	// MaxRequestBytes is the size limit of an invoke's body.
	MaxRequestBytes = 4 << 20

	maxDepth   = 8
	maxID      = 200
	maxTimeout = 300 * time.Second
)

// Request is a call as a server received it.
type Request struct {
	api.GatewayRequest
	// Header is read for the trace context and the depth. It is not passed on to the skill.
	Header http.Header
	// Scheduled is the context that the scheduler adds to its calls. Such a call is made at most once for its request_id,
	// even to an idempotent skill.
	Scheduled map[string]any
}

// Reply is an envelope and its HTTP status. It is also the stored outcome of a claim, so its JSON names are fixed.
type Reply struct {
	api.GatewayReply
	HTTPStatus int `json:"http_status"`
	// Stopped is true if a hook refused the call, and RetryAfter is a quota's wait in seconds.
	Stopped    bool `json:"stopped,omitempty"`
	RetryAfter int  `json:"-"`
	// Hook names the hook that refused the call, or that parked one which was then not approved.
	Hook string `json:"hook,omitempty"`
	// MayHaveActed is false if a retry is safe: only an idempotent skill can have received the call.
	MayHaveActed bool `json:"acted,omitempty"`
	// Dates comes with Warnings.
	Dates *Dates `json:"-"`
}

// Refusal puts one of the hub's own problems in an envelope.
func Refusal(problem *api.Problem) Reply {
	reply := Reply{HTTPStatus: problem.Status}
	reply.Status, reply.Code, reply.Message = api.StatusError, string(problem.Code), problem.Detail
	reply.Errors, reply.Successor = problem.Errors, problem.Successor
	if problem.Code == api.CodeSkillTimeout {
		reply.Status = api.StatusTimeout
	}
	if problem.Code == api.CodeInvalidRequest {
		// From the gateway, 422 means that the skill refused.
		reply.HTTPStatus = http.StatusBadRequest
	}
	return reply
}

func refusef(code api.Code, format string, args ...any) Reply {
	return Refusal(api.Problemf(code, format, args...))
}

// call is one request on its way through the tiers.
type call struct {
	api.GatewayRequest
	caller access.Caller
	began  time.Time
	depth  int
	span   trace.SpanContext
	// deadline is zero while only each skill's own timeout applies.
	deadline time.Time

	attempts []api.Attempt
	effects  effects
	// claimed lists the names under which this call holds a claim at present.
	claimed []string
	// everClaimed is true once it has held a claim. A scheduled call always needs one.
	everClaimed, scheduled bool
	// indirect is true if a schedule or another skill made the call.
	indirect bool

	hooks *hookrule.Set
	// first is the tier that was asked for, once the chain has begun.
	first *target
	// asked lists the guards that have let the call through, and need not run again at a later tier.
	asked []*hookrule.Hook
	// deliveries are the observers' webhook deliveries that are not queued yet.
	deliveries []river.JobArgs
	started    bool
	// approvedTask is the id of the task, if the call waited for approval.
	approvedTask string
	// nextTask is the id that the attempt under way gets if it becomes a task.
	nextTask string
}

// admit checks a request, and gives it its ids, depth and deadline.
func admit(caller access.Caller, request Request) (*call, error) {
	if err := caller.Require(api.ScopeInvoke); err != nil {
		return nil, err
	}
	c := &call{GatewayRequest: request.GatewayRequest, caller: caller, began: time.Now()}
	c.Context, c.scheduled = hookrule.CallersContext(request.Context), request.Scheduled != nil
	maps.Copy(c.Context, request.Scheduled)
	c.indirect = c.scheduled || caller.Delegation != nil
	if inContext, ok := c.Context["trace_id"].(string); ok {
		c.TraceID = cmp.Or(c.TraceID, inContext)
	}
	if err := api.Refuse(api.CodeInvalidRequest, c.check()...); err != nil {
		return nil, err
	}

	if len(c.Params) == 0 || string(c.Params) == "null" {
		c.Params = json.RawMessage("{}")
	}
	if c.RequestID == "" {
		// Ordered by time, which keeps the call log's index cheap to write.
		c.RequestID = uuid.Must(uuid.NewV7()).String()
	}
	if c.TimeoutMS > 0 {
		c.deadline = c.began.Add(time.Duration(c.TimeoutMS) * time.Millisecond)
	}
	if header := request.Header.Get(api.HeaderDepth); header != "" {
		c.depth, _ = strconv.Atoi(header)
	}
	if delegation := caller.Delegation; delegation != nil {
		c.depth, c.TraceID = max(c.depth, delegation.Depth), cmp.Or(c.TraceID, delegation.TraceID)
	}
	c.depth = min(max(c.depth, 0), maxDepth) + 1
	return c, nil
}

func (c *call) check() (faults []api.Fault) {
	for _, id := range []struct{ field, value string }{{"request_id", c.RequestID}, {"trace_id", c.TraceID}} {
		if len(id.value) > maxID || strings.ContainsFunc(id.value, unicode.IsControl) {
			faults = append(faults, api.Faultf("/"+id.field, "invalid_id",
				"%s is %.70q: give one line of at most %d bytes", id.field, id.value, maxID))
		}
	}
	if most := maxTimeout.Milliseconds(); c.TimeoutMS < 0 || int64(c.TimeoutMS) > most {
		faults = append(faults, api.Faultf("/timeout_ms", "out_of_range", "timeout_ms is %d: give 1 to %d", c.TimeoutMS, most))
	}
	if c.Fallback != "" && c.Fallback != api.FallbackPrompt {
		faults = append(faults, api.Faultf("/fallback", "enum", "fallback is %.70q: give %q, or leave it out", c.Fallback, api.FallbackPrompt))
	}
	faults = append(faults, learning.CheckFoundBy("/found_by", c.FoundBy)...)
	return append(faults, access.Patterns(c.Namespaces).Check("/namespaces")...)
}

// canaryKey picks the side of a canary. It is the same for all of a user's calls, and for a repeat.
func (c *call) canaryKey() string {
	if id, found := c.Context["user_id"]; found && id != nil && id != "" {
		return fmt.Sprint(id)
	}
	return c.RequestID
}

// timeoutFor returns how long a skill may take, and whether the call's deadline made that less than its own timeout.
func (c *call) timeoutFor(t *target) (timeout time.Duration, shortened bool) {
	if left := time.Until(c.deadline); !c.deadline.IsZero() && left < t.timeout() {
		return left, true
	}
	return t.timeout(), false
}

func milliseconds(length time.Duration) float64 { return float64(length.Microseconds()) / 1000 }
