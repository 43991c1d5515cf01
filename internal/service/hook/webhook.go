package hook

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/riverqueue/river"

	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
)

const (
	maxRetryAfter = 24 * time.Hour
	// maxHeld bounds the queue of a receiver that keeps asking for pauses: waiting uses up no attempt.
	maxHeld = 3 * maxRetryAfter
)

var (
	errGone        = errors.New("the webhook answered HTTP 410, so deliveries have stopped: save it again to resume them")
	errHeldTooLong = errors.New("the delivery was dropped: for three days the webhook has asked the hub to wait")
)

// post sends a queued webhook, whether a hook, a schedule or a notice caused it. As Standard Webhooks
// advises, a 410 or a Retry-After applies to all of the webhook's deliveries, and not only to this one.
func (s *Service) post(ctx context.Context, delivery Delivery, signer outbound.Identity, queuedAt time.Time) error {
	webhook := postgres.Webhook{Owner: delivery.Signer, URL: delivery.URL}
	pause, err := s.Store.WebhookPause(ctx, webhook)
	switch wait := time.Until(pause.EndsAt); {
	case err != nil:
		return err
	case pause.Gone:
		return river.JobCancel(errGone)
	case wait > 0 && time.Since(queuedAt) > maxHeld:
		return river.JobCancel(errHeldTooLong)
	case wait > 0:
		return river.JobSnooze(wait)
	}

	header, err := delivery.sign(signer)
	if err != nil {
		return err
	}
	err = s.Client.Post(ctx, delivery.URL, header, delivery.Body)
	switch failure, answered := errors.AsType[*outbound.Failure](err); {
	case answered && failure.HTTPStatus == http.StatusGone:
		pause.Gone, err = true, river.JobCancel(errGone)
	case answered && failure.RetryAfter > 0:
		pause.EndsAt = time.Now().Add(min(failure.RetryAfter, maxRetryAfter))
	default:
		return err
	}
	return errors.Join(err, s.Store.PauseWebhook(ctx, webhook, pause))
}

// held reports whether a delivery was not attempted, because its webhook is paused.
func held(err error) bool { return errors.Is(err, &river.JobSnoozeError{}) }

func (d Delivery) sign(signer outbound.Identity) (http.Header, error) {
	header := http.Header{}
	return header, signer.Apply(header, d.ID, d.Body)
}
