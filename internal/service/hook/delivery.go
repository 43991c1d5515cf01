package hook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/transport"
)

const (
	// deliveryAttempts spans about four hours with River's back-off.
	deliveryAttempts = 10
	// Scripts that observe have few workers, so that they cannot fill the runner and keep calls out.
	queueScripts, scriptWorkers = "hook_scripts", 2
)

var webhookOpts = river.InsertOpts{Queue: postgres.QueueOutbound, MaxAttempts: deliveryAttempts}

// Delivery is one message for a webhook or a script. It holds all that sending
// needs, so it is still sent if its hook or schedule is deleted.
type Delivery struct {
	// ID is the same at every attempt, so that a receiver can drop repeats.
	ID   string `json:"id"`
	Body []byte `json:"body"`

	URL string `json:"url,omitempty"`
	// Signer is the webhook's owner. The secret of a hook or a schedule is derived from it.
	Signer string `json:"signer,omitempty"`

	// A script is a skill, or an entry of a plugin's version.
	Skill  string         `json:"skill,omitempty"`
	Plugin string         `json:"plugin,omitempty"`
	Entry  string         `json:"entry,omitempty"`
	Script api.ScriptHook `json:"script,omitzero"`

	// Action is the type of the hook that caused it, if a hook did. Signer is then that hook's id.
	Action string `json:"action,omitempty"`
}

// newDelivery returns the message that tells a hook of an event.
func newDelivery(hook *hookrule.Hook, event api.Event, now time.Time) Delivery {
	event.Event, event.Hook, event.At = hook.Event, hook.Name, now.UTC()
	body, _ := json.Marshal(event) // its raw parts were checked when they arrived
	return Delivery{
		ID: "msg_" + rand.Text(), Body: body, URL: hook.Action.URL, Signer: hook.ID,
		Skill: hook.Action.Skill, Plugin: hook.Plugin, Entry: hook.Action.Entry,
		Script: api.ScriptHook{Function: hook.Action.Function, ShowStderr: hook.OwnsScript()}, Action: hook.Action.Type,
	}
}

// Kind names the job.
func (Delivery) Kind() string { return "delivery" }

// InsertOpts uses separate queues, so that slow receivers cannot delay the hub's own jobs.
func (d Delivery) InsertOpts() river.InsertOpts {
	if d.URL == "" {
		return river.InsertOpts{Queue: queueScripts, MaxAttempts: deliveryAttempts}
	}
	return webhookOpts
}

func (s *Service) deliver(ctx context.Context, job *river.Job[Delivery]) (err error) {
	if job.Args.URL == "" {
		_, err = s.runScript(ctx, job.Args, 0)
	} else {
		err = s.post(ctx, job.Args, s.Vault.WebhookIdentity(job.Args.Signer), job.CreatedAt)
	}
	if held(err) {
		return err
	}
	s.Metrics.Deliveries.WithLabelValues(metrics.Outcome(err)).Inc()
	if job.Args.Action != "" {
		s.count(job.Args.Action, err)
		s.keepFailure(ctx, job.Args.Signer, err)
	}
	if err != nil {
		s.Logger.WarnContext(ctx, "a delivery failed", "id", job.Args.ID, "attempt", job.Attempt, "error", err)
	}
	return err
}

// runScript returns a script's result. With a timeout of 0, the script's own applies.
func (s *Service) runScript(ctx context.Context, delivery Delivery, timeout time.Duration) ([]byte, error) {
	script, err := s.script(ctx, delivery)
	if err != nil {
		return nil, err
	}
	reply, err := s.Runner.Invoke(ctx, script, transport.Call{
		Timeout: cmp.Or(timeout, manifest.Timeout(&script.Manifest.Spec)),
		Request: api.InvokeRequest{RequestID: delivery.ID, Params: delivery.Body, Context: map[string]any{"source": "hook"}},
		Hook:    &delivery.Script,
	})
	switch {
	case err != nil || reply.Status == api.StatusOK:
	case reply.Code == api.HookRaised && delivery.Script.Function != "":
		err = fmt.Errorf("%w %.300q", hookrule.ErrRaised, reply.Message)
	default:
		err = fmt.Errorf("the script answered %s %.70q: %.300q", reply.Status, reply.Code, reply.Message)
	}
	return reply.Result, err
}

func (s *Service) script(ctx context.Context, delivery Delivery) (transport.Target, error) {
	if s.Runner == nil {
		return transport.Target{}, errors.New("this replica has no runner")
	} else if delivery.Entry != "" {
		return s.PluginScript(ctx, delivery.Plugin, delivery.Entry)
	}
	wanted, err := skill.ParseDependency(delivery.Skill)
	if err != nil {
		return transport.Target{}, err
	}
	entry, release, err := s.Catalog.Select(access.System("hooks"), wanted.ID, wanted.Range)
	if err != nil {
		return transport.Target{}, err
	}
	compiled, err := s.Catalog.Compiled(ctx, entry, release)
	if err != nil {
		return transport.Target{}, err
	}
	return transport.NewTarget(release, compiled, s.Store.FileLoader(entry.Skill, release)), nil
}

// Announce queues the deliveries for a registry event, in the transaction that caused
// it. It reads the hooks in that transaction, since the snapshot may lag. release may be nil.
func Announce(ctx context.Context, tx *postgres.Tx, actor access.Caller, at time.Time,
	event string, about *skill.Skill, release *skill.Release, details any,
) error {
	hooks, err := tx.Hooks(ctx, event)
	if err != nil || len(hooks) == 0 {
		return err
	}
	e := &hookrule.Event{Event: api.Event{Caller: hookrule.Identify(actor)}}
	e.Skill = &api.EventSkill{ID: about.String(), Namespace: about.Namespace, Name: about.Name, Kind: about.Kind}
	if release != nil {
		content, err := tx.Content(ctx, about, release)
		if err != nil {
			return err
		}
		spec, err := manifest.Load(content.Manifest)
		if err != nil {
			return err
		}
		e.Skill = hookrule.Describe(about, release, &spec)
	}
	if e.Params, err = json.Marshal(details); err != nil {
		return err
	}
	var due []river.JobArgs
	for _, hook := range hooks {
		// An observer's broken condition must not roll back the change.
		if fires, _ := hook.Fires(e); fires {
			due = append(due, newDelivery(hook, e.Event, at))
		}
	}
	return tx.Enqueue(ctx, due...)
}
