// Package skillserver serves a typed Go function as a skill.
//
// A [Skill] is an http.Handler. Mount it at the skill's endpoint, for POST and, if
// it runs tasks, for GET. The function sees only params that fit the manifest's
// input_schema; others get INVALID_PARAM. It returns expected errors with [Refuse]. Any
// other error, or a panic, is logged and answered as INTERNAL, without its text. Its context
// expires after the manifest's timeout_ms, and works with [CallOf], [Progress] and [Invoke].
//
// The hub's test calls never reach the function unless it is [Harmless].
package skillserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/api/internal/exactjson"
	"skillshub/internal/domain/schema"
)

const defaultTimeoutMS = 3000

// Skill serves one function. It is safe for concurrent use.
type Skill struct {
	settings
	spec  api.Spec
	input *schema.Schema
	// bind decodes params, and returns the function bound to them.
	bind     func(params json.RawMessage) (work, error)
	verifier *webhooks.Webhook
	tasks    *taskTable
	reporter *reporter
}

type work func(context.Context) (any, error)

type settings struct {
	harmless      bool
	selfCheck     work
	secret        *string
	hubURL, token string
	reportUse     bool
	taskLimits    *TaskLimits
	logger        *slog.Logger
}

// Option adjusts a Skill.
type Option func(*settings)

// Harmless lets smoke calls reach the function, which examples marked "smoke" need. The function must have
// no side effects, at least when [Call.Mode] is set.
func Harmless() Option { return func(s *settings) { s.harmless = true } }

// WithSelfCheck answers the hub's self-check with check's report, or its error. check must have no side
// effects.
func WithSelfCheck(check func(context.Context) (report any, err error)) Option {
	return func(s *settings) { s.selfCheck = check }
}

// WithSigningSecret refuses every request that the hub has not signed with the
// namespace's secret in the last five minutes.
func WithSigningSecret(secret string) Option { return func(s *settings) { s.secret = &secret } }

// WithHub says where [Invoke] finds the hub. The token, which may be empty, is for
// [ReportUse] and for calls that bring no delegate token.
func WithHub(url, token string) Option {
	return func(s *settings) { s.hubURL, s.token = url, token }
}

// ReportUse tells the hub about direct calls, in batches, so that they count toward
// the skill's health. The hub knows of its own calls, and those are left out.
func ReportUse() Option { return func(s *settings) { s.reportUse = true } }

// AsTask answers each call at once with in_progress, and runs the function in the
// background. Tasks live in memory, so polls must reach the same process.
func AsTask(limits TaskLimits) Option { return func(s *settings) { s.taskLimits = &limits } }

// WithLogger logs failures there, and not to slog's default.
func WithLogger(logger *slog.Logger) Option { return func(s *settings) { s.logger = logger } }

// New serves run as the skill that a manifest, in JSON or YAML, describes.
func New[P, R any](manifest []byte, run func(context.Context, P) (R, error), options ...Option) (*Skill, error) {
	s := &Skill{settings: settings{logger: slog.Default()}}
	for _, option := range options {
		option(&s.settings)
	}
	var err error
	if s.spec, err = parseManifest(manifest); err != nil {
		return nil, fmt.Errorf("read the manifest: %w", err)
	}
	var faults []api.Fault
	if s.input, faults = schema.Compile(s.spec.InputSchema, "/skill/input_schema"); len(faults) > 0 {
		return nil, fmt.Errorf("compile the manifest's input_schema: %w", errorOf(faults))
	}
	s.bind = func(raw json.RawMessage) (work, error) {
		var params P
		err := exactjson.Unmarshal(raw, &params)
		return func(ctx context.Context) (any, error) { return run(ctx, params) }, err
	}
	if err := s.applySettings(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Skill) applySettings() (err error) {
	s.logger = s.logger.With("skill", s.ID())
	if s.spec.SelfCheck && s.selfCheck == nil {
		return errors.New("the manifest declares self_check: add the option WithSelfCheck")
	}
	if s.reportUse && (s.hubURL == "" || s.token == "") {
		return errors.New("ReportUse needs a hub and a token: add the option WithHub")
	}
	if s.secret != nil {
		if s.verifier, err = webhooks.NewWebhook(strings.TrimSpace(*s.secret)); err != nil {
			return fmt.Errorf("the signing secret must be the namespace's, which starts with whsec_: %w", err)
		}
	}
	if s.taskLimits != nil {
		s.tasks = newTaskTable(*s.taskLimits)
	}
	if s.reportUse {
		s.reporter = &reporter{hub: client.New(s.hubURL, s.token), logger: s.logger}
	}
	return nil
}

// ID returns the skill's "namespace/name".
func (s *Skill) ID() string { return s.spec.Namespace + "/" + s.spec.Name }

// Path returns where the hub calls a skill whose endpoint has no path of its own.
func (s *Skill) Path() string { return "/v1/skills/" + s.ID() + "/invoke" }

// Close cancels running tasks, waits for them, and sends the last reports of use.
// Call it after the HTTP server has shut down.
func (s *Skill) Close(ctx context.Context) (err error) {
	if s.tasks != nil {
		err = s.tasks.close(ctx)
	}
	if s.reporter != nil {
		err = errors.Join(err, s.reporter.close(ctx))
	}
	return err
}

func (s *Skill) timeout() time.Duration {
	return time.Duration(cmp.Or(s.spec.TimeoutMS, defaultTimeoutMS)) * time.Millisecond
}
