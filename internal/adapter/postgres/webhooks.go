package postgres

import (
	"context"
	"crypto/sha256"
	"time"

	"skillshub/internal/adapter/postgres/internal/db"
)

// Webhook is a URL as one owner uses it: a hook or a schedule, by its id, or a namespace, by its key.
// With the URL alone as the key, one owner's deliveries could stop another's.
type Webhook struct{ Owner, URL string }

func (w Webhook) urlHash() []byte {
	hash := sha256.Sum256([]byte(w.URL))
	return hash[:]
}

// WebhookPause is what a receiver has asked for: no more deliveries, or none until EndsAt.
type WebhookPause struct {
	Gone   bool
	EndsAt time.Time
}

// WebhookPause returns a webhook's pause, which is zero if it has had none.
func (r Reader) WebhookPause(ctx context.Context, webhook Webhook) (WebhookPause, error) {
	row, err := first(r.q.WebhookPause(ctx, webhook.Owner, webhook.urlHash()))
	return WebhookPause(orZero(row)), err
}

// PauseWebhook stores a pause. It never shortens one.
func (s *Store) PauseWebhook(ctx context.Context, webhook Webhook, pause WebhookPause) error {
	return s.q.PauseWebhook(ctx, db.PauseWebhookParams{
		Owner: webhook.Owner, UrlHash: webhook.urlHash(), Gone: pause.Gone, EndsAt: pause.EndsAt,
	})
}

// ResumeWebhooks ends the pauses of an owner's webhooks.
func (t *Tx) ResumeWebhooks(ctx context.Context, owner string) error {
	return t.q.ResumeWebhooks(ctx, owner)
}
