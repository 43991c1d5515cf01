// Package transport is the interface through which the hub reaches a skill. Each
// callable kind of skill implements it in a package below this one.
//
// To add a kind:
//
//  1. Describe it in the wire contract. In api/kind.go, add its constant and a last row to
//     the table: its traits, and how to recognize its manifest, usually by a field that holds
//     its settings. Add that field to api.Spec and api/manifest.schema.json, and the kind to
//     the Kind enum of api/openapi.yaml.
//  2. Implement [Transport] in internal/transport/KIND. Send requests with outbound.Client, which
//     checks each address. If the skills speak the hub's invoke protocol, the package protocol
//     reads their replies and verifies them. Pass the suite in internal/testkit/transporttest.
//  3. Register it, with one line in internal/server/hub/transports.go.
//
// Nothing else changes. Publishing, the gateway, probes, schedules, search and the
// console ask for the kind's api.Traits, or for its transport.
package transport

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
)

// Transport reaches the skills of one kind. It is safe for concurrent use.
type Transport interface {
	// Invoke calls a skill once, and never repeats a request that may have arrived. A skill's own
	// error is a Reply. If there is no reply, the error is an *outbound.Failure, or ctx's error if
	// the caller cancelled. A deadline on ctx counts as a timeout.
	Invoke(ctx context.Context, target Target, call Call) (Reply, error)
	// Poll asks how a task that Invoke started is going. Its errors are those of Invoke.
	Poll(ctx context.Context, target Target, progressURL string, timeout time.Duration) (Reply, error)
	// Verify checks that a skill serves its manifest. If it does not, the error is a SMOKE_FAILED problem.
	Verify(ctx context.Context, target Target, check Check) (Report, error)
	// VerifyMayAct reports whether a Full check could make the skill do real work.
	VerifyMayAct(m *manifest.Manifest) bool
}

// Target is one version of a skill, as a transport needs it.
type Target struct {
	Manifest *manifest.Manifest
	Digest   string
	// Endpoint is set for a Remote kind, and Identity is what requests to it carry.
	Endpoint string
	Identity outbound.Identity
	// Files loads the files of a Packaged kind.
	Files func(context.Context) (*bundle.Bundle, error)
	Trust api.Trust
}

// NewTarget returns the target for a release. Identity is left to the caller.
func NewTarget(release *skill.Release, m *manifest.Manifest, files func(context.Context) (*bundle.Bundle, error)) Target {
	return Target{Manifest: m, Digest: release.Digest, Endpoint: release.Endpoint, Files: files, Trust: release.Trust}
}

// Call is one invocation of a skill.
type Call struct {
	Request api.InvokeRequest
	// Caller is the id of who calls. It keeps callers' sessions apart, and is never sent.
	Caller string
	// Header holds the hub's own headers: call depth, trace context and the delegate token.
	Header http.Header
	// Timeout covers the whole call, from connecting to the reply's last byte.
	Timeout time.Duration
	// Hook is set for a script that runs as a hook.
	Hook *api.ScriptHook
}

// Reply is a valid envelope, which may report an error of the skill's.
type Reply struct {
	api.Envelope
	HTTPStatus int
	// Content, UpstreamStatus and RetryAfter are an imported tool's. Content is a list of MCP content blocks.
	Content        json.RawMessage
	UpstreamStatus int
	RetryAfter     time.Duration
	// Stderr is the end of a failed script's. Only its owners may see it.
	Stderr string
	// Bare is true if the skill refused with an HTTP error alone, from which the transport made the envelope.
	Bare bool
}

// Check says how much Verify does.
type Check int

const (
	// Probe only looks for signs of life. It is quick, and never makes the skill act.
	Probe Check = iota
	// Full is the smoke test that a version must pass before it is offered.
	Full
)

// Report is what Verify found.
type Report struct {
	api.Smoke
	// Inconclusive is true if a probe showed neither that the skill is up nor that it is down.
	Inconclusive bool
}

// Set holds a hub's transports. A kind that is missing, or nil, cannot be called there.
type Set map[api.Kind]Transport

// For returns the transport for a kind, or else why this hub cannot call it.
func (s Set) For(kind api.Kind) (Transport, *Unavailable) {
	switch traits := kind.Traits(); {
	case traits.Callable && s[kind] != nil:
		return s[kind], nil
	case traits.TextOnly:
		return nil, &Unavailable{"not_invokable", "is instructions for an agent to read: install it, or get its SKILL.md"}
	case traits.Sandboxed:
		return nil, &Unavailable{"no_runner", "is a script, and this hub has no runner: run it yourself, or give the hub --runner-url"}
	}
	return nil, &Unavailable{"not_invokable", fmt.Sprintf("is of the kind %q, which this hub cannot call: upgrade the hub", kind)}
}

// Close ends the sessions that any transport keeps open.
func (s Set) Close() {
	for _, via := range s {
		if closer, ok := via.(interface{ Close() }); ok {
			closer.Close()
		}
	}
}

// Unavailable says why a hub cannot call the skills of a kind.
type Unavailable struct {
	code string
	// reason completes a sentence that begins with the skill's name.
	reason string
}

// Problem refuses a call to a skill.
func (u *Unavailable) Problem(id skill.ID) error {
	return api.Problemf(api.CodeNotInvokable, "%s %s", id, u.reason)
}

// Fault refuses the field of a request that names the skill.
func (u *Unavailable) Fault(pointer string, id skill.ID) api.Fault {
	return api.Faultf(pointer, u.code, "%s %s", id, u.reason)
}
