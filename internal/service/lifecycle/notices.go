package lifecycle

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/hook"
)

// noticeAttempts spans about four hours with River's back-off.
const noticeAttempts = 10

// Announce audits a skill's change of state, and queues the notices to its owner and to hooks.
func Announce(ctx context.Context, tx *postgres.Tx, actor access.Caller, at time.Time, changed *skill.Skill, from api.State, reason string) error {
	detail := map[string]any{"from": from, "to": changed.State, "reason": reason}
	if changed.Successor != "" {
		detail["successor"] = changed.Successor
	}
	if err := tx.Audit(ctx, actor, at, postgres.Act{Action: "state_change", Subject: changed.ID, Detail: detail}); err != nil {
		return err
	}
	if err := hook.Announce(ctx, tx, actor, at, api.EventStateChanged, changed, changed.Current(), detail); err != nil {
		return err
	}
	return notify(ctx, tx, changed, api.Notice{
		Event: api.EventStateChanged, At: at.UTC(),
		Transition: api.Transition{Skill: changed.String(), From: from, To: changed.State, Reason: reason},
	})
}

func notify(ctx context.Context, tx *postgres.Tx, about *skill.Skill, notice api.Notice) error {
	found, err := tx.Namespaces(ctx, []string{skill.Fold(about.Namespace)})
	if err != nil || len(found) == 0 || found[0].NotifyURL == "" {
		return err
	}
	return tx.Enqueue(ctx, noticeJob{Namespace: about.Namespace, Notice: notice})
}

// noticeJob names no URL, so that a retry goes to one that was mended meanwhile.
type noticeJob struct {
	Namespace string     `json:"namespace"`
	Notice    api.Notice `json:"notice"`
}

func (noticeJob) Kind() string { return "notice" }

func (noticeJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: postgres.QueueOutbound, MaxAttempts: noticeAttempts}
}

func (s *Service) deliver(ctx context.Context, job *river.Job[noticeJob]) error {
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}
	namespace := s.Catalog.Namespace(job.Args.Namespace)
	if namespace == nil || namespace.NotifyURL == "" {
		return nil
	}
	body, err := json.Marshal(job.Args.Notice)
	if err != nil {
		return err
	}
	// A notice is signed, but stored credentials go only with calls to skills.
	identity, err := s.Vault.Identity(namespace.Name, "")
	if err != nil {
		return err
	}
	// Every attempt carries one id, so that the receiver can drop repeats.
	header := http.Header{}
	if err := identity.Apply(header, "notice_"+strconv.FormatInt(job.ID, 10), body); err != nil {
		return err
	}
	err = s.Client.Post(ctx, namespace.NotifyURL, header, body)
	s.Metrics.Notices.WithLabelValues(metrics.Outcome(err)).Inc()
	return err
}
