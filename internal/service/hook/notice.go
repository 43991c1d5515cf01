package hook

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
)

// NotifyOwner queues a notice to the namespace's notify URL, if it has one.
func NotifyOwner(ctx context.Context, tx *postgres.Tx, namespace string, notice api.Notice) error {
	found, err := tx.Namespaces(ctx, []string{skill.Fold(namespace)})
	if err != nil || len(found) == 0 || found[0].NotifyURL == "" {
		return err
	}
	return tx.Enqueue(ctx, noticeJob{Namespace: namespace, Notice: notice})
}

// noticeJob becomes a Delivery at each attempt, so that a retry uses a URL that was corrected meanwhile.
type noticeJob struct {
	Namespace string     `json:"namespace"`
	Notice    api.Notice `json:"notice"`
}

func (noticeJob) Kind() string { return "notice" }

func (noticeJob) InsertOpts() river.InsertOpts { return webhookOpts }

func (s *Service) deliverNotice(ctx context.Context, job *river.Job[noticeJob]) error {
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
	// No credential is named: a notice is signed, but stored credentials go only to skills.
	signer, err := s.Vault.Identity(namespace.Name, "")
	if err != nil {
		return err
	}
	delivery := Delivery{
		ID: "notice_" + strconv.FormatInt(job.ID, 10), Body: body, URL: namespace.NotifyURL, Signer: skill.Fold(namespace.Name),
	}
	if err = s.post(ctx, delivery, signer, job.CreatedAt); !held(err) {
		s.Metrics.Notices.WithLabelValues(metrics.Outcome(err)).Inc()
	}
	return err
}
