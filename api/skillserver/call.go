package skillserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/api/internal/exactjson"
)

// Call describes the call that a function is serving.
type Call struct {
	RequestID string
	TraceID   string
	// Version is the version that the hub asked for, which identifies a canary's calls.
	Version string
	// Mode is api.ModeSmoke or api.ModeSelfCheck on the hub's test calls, and else empty.
	Mode string
	// Context is the request's context object, with such keys as user_id.
	Context map[string]any
	// CallbackURL is for [client.Client.Callback], and is a secret. Direct calls and test calls have none.
	CallbackURL string

	skill  *Skill
	header http.Header
}

type callKey struct{}

// CallOf returns the call that a context belongs to, or the zero Call.
func CallOf(ctx context.Context) Call {
	call, _ := ctx.Value(callKey{}).(Call)
	return call
}

func newCall(s *Skill, request api.InvokeRequest, header http.Header) Call {
	call := Call{RequestID: request.RequestID, Version: header.Get(api.HeaderVersion), Context: request.Context, skill: s, header: header}
	call.CallbackURL = header.Get(api.HeaderCallback)
	call.TraceID, _ = request.Context["trace_id"].(string)
	if mode, _ := request.Context["mode"].(string); mode == api.ModeSmoke || mode == api.ModeSelfCheck {
		call.Mode = mode
	}
	return call
}

// Delegated reports whether the hub sent a token with which [Invoke] acts on behalf of the skill's caller.
// Direct calls and test calls have none.
func (c Call) Delegated() bool { return c.header.Get(api.HeaderDelegate) != "" }

func (c Call) direct() bool { return c.Mode == "" && c.header.Get(api.HeaderDepth) == "" }

// Invoke calls a dependency, "namespace/name", through the hub and within its declared range, and waits
// for its result. It forwards the trace, the call depth and the user_id. If the function returns Invoke's
// error, its code is kept if this skill declares it too, and otherwise becomes DEPENDENCY_FAILED.
func Invoke[R any](ctx context.Context, dependency string, params any) (result R, err error) {
	call := CallOf(ctx)
	hub, err := call.hub()
	if err != nil {
		return result, err
	}
	versionRange, declared := call.skill.rangeOf(dependency)
	if !declared {
		return result, fmt.Errorf("%q is not a dependency: give the namespace/name of one that the manifest lists", dependency)
	}
	request := api.GatewayRequest{TraceID: call.TraceID}
	if request.Params, err = json.Marshal(params); err != nil {
		return result, fmt.Errorf("encode the params for %s: %w", dependency, err)
	}
	if user, ok := call.Context["user_id"]; ok {
		request.Context = map[string]any{"user_id": user}
	}
	if call.Delegated() {
		versionRange = "" // the token carries it
	}
	namespace, name, _ := strings.Cut(dependency, "/")
	reply, err := hub.Invoke(ctx, namespace, name, versionRange, request)
	if err == nil && reply.Status == api.StatusInProgress {
		reply, err = hub.Wait(ctx, reply.TaskID, nil)
	}
	if err == nil {
		err = exactjson.Unmarshal(reply.Result, &result)
	}
	if err != nil {
		return result, fmt.Errorf("call %s: %w", dependency, err)
	}
	return result, nil
}

func (c Call) hub() (*client.Client, error) {
	if c.skill == nil || c.skill.hubURL == "" {
		return nil, errors.New("no hub to call: pass the context of a skill that has the option WithHub")
	}
	return client.New(c.skill.hubURL, cmp.Or(c.header.Get(api.HeaderDelegate), c.skill.token),
		client.WithHeader(api.HeaderDepth, c.header.Get(api.HeaderDepth)),
		client.WithHeader("Traceparent", c.header.Get("Traceparent")),
		client.WithHeader("Tracestate", c.header.Get("Tracestate")),
	), nil
}

func (s *Skill) rangeOf(dependency string) (versionRange string, declared bool) {
	for _, entry := range s.spec.Dependencies {
		if id, versionRange, _ := strings.Cut(entry, "@"); id == dependency {
			return versionRange, true
		}
	}
	return "", false
}
