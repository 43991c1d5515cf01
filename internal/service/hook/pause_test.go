package hook_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

// sender is one of the things that have a webhook.
type sender struct {
	save func(h *hubtest.Hub, url string)
	// fire causes one delivery.
	fire func(h *hubtest.Hub)
}

var senders = map[string]sender{
	"hook": {
		save: func(h *hubtest.Hub, url string) {
			put(h.Caller, "audit", api.Hook{Event: api.EventAfterCall, Action: api.Action{Type: api.ActionWebhook, URL: url}})
		},
		fire: func(h *hubtest.Hub) { invoke(h.Caller, "acme/pay").Want(http.StatusOK) },
	},
	"schedule": {
		save: func(h *hubtest.Hub, url string) {
			job := api.Schedule{Cron: "@yearly", Skill: "acme/pay", Params: []byte(`{"text": "hello"}`), Notify: &api.Notify{URL: url}}
			h.Put("/v1/schedules/job", job).Want(http.StatusOK)
		},
		fire: func(h *hubtest.Hub) { h.Post("/v1/schedules/job/runs", nil).Want(http.StatusAccepted) },
	},
	"namespace": {
		save: func(h *hubtest.Hub, url string) {
			h.Put("/v1/namespaces/acme", api.NamespaceChange{NotifyURL: &url}).Want(http.StatusOK)
		},
		fire: func(h *hubtest.Hub) {
			change := api.StateChange{State: api.StateDeprecated, Reason: time.Now().String()}
			h.Put("/v1/skills/acme/pay/state", change).Want(http.StatusOK)
		},
	},
}

// startWithQueue also returns a way to wait until so many deliveries meet a condition on River's table.
func startWithQueue(t *testing.T) (h *hubtest.Hub, awaitJobs func(count int, condition string)) {
	t.Helper()
	var database string
	h = start(t, func(c *hub.Config) { database = c.DatabaseURL })
	h.Publish(hubtest.Manifest("acme/pay"))
	db, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close(context.Background()) })
	return h, func(count int, condition string) {
		t.Helper()
		hubtest.Eventually(t, "deliveries have "+condition, func() bool {
			var found int
			query := "SELECT count(*) FROM river_job WHERE kind IN ('delivery', 'notice') AND " + condition
			require.NoError(t, db.QueryRow(t.Context(), query).Scan(&found))
			return found == count
		})
	}
}

func askToWait(status int, retryAfter string) hubtest.Script {
	return func(w http.ResponseWriter, _ hubtest.Call) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func TestGoneStopsDeliveriesUntilTheWebhookIsSavedAgain(t *testing.T) {
	for name, sender := range senders {
		t.Run(name, func(t *testing.T) {
			h, awaitJobs := startWithQueue(t)
			receiver := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusGone, nil))
			sender.save(h, receiver.URL)
			for sent := range 2 {
				sender.fire(h)
				awaitJobs(sent+1, "state = 'cancelled'")
			}
			assert.Len(t, receiver.Calls(), 1)

			sender.save(h, receiver.Play(hubtest.Answer(http.StatusNoContent, nil)).URL)
			sender.fire(h)
			awaitJobs(1, "state = 'completed'")
		})
	}
}

func TestRetryAfterHoldsBackEveryDeliveryToAWebhook(t *testing.T) {
	for name, script := range map[string]hubtest.Script{
		"hook":      askToWait(http.StatusTooManyRequests, "3600"),
		"schedule":  askToWait(http.StatusTooManyRequests, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)),
		"namespace": askToWait(http.StatusServiceUnavailable, "3600"),
	} {
		t.Run(name, func(t *testing.T) {
			h, awaitJobs := startWithQueue(t)
			receiver := hubtest.NewEndpoint(t).Play(script)
			senders[name].save(h, receiver.URL)
			for sent := range 2 {
				senders[name].fire(h)
				awaitJobs(sent+1, "scheduled_at - now() BETWEEN '50 min' AND '61 min'")
			}
			assert.Len(t, receiver.Calls(), 1)
		})
	}
}

func TestDeliveryArrivesAfterTheWait(t *testing.T) {
	h, awaitJobs := startWithQueue(t)
	receiver, arrivals := hubtest.NewEndpoint(t), make(chan time.Time, 10)
	receiver.Play(func(w http.ResponseWriter, call hubtest.Call) {
		if arrivals <- time.Now(); len(arrivals) == 1 {
			askToWait(http.StatusTooManyRequests, "3")(w, call)
		}
	})
	senders["hook"].save(h, receiver.URL)
	senders["hook"].fire(h)
	awaitJobs(1, "state = 'completed'")
	first := <-arrivals
	assert.GreaterOrEqual(t, (<-arrivals).Sub(first), 3*time.Second)
}
