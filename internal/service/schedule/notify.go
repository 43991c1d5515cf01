package schedule

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/hook"
)

// notify queues the notification that an ended run is due, in the transaction that ends it.
func (s *Service) notify(ctx context.Context, tx *postgres.Tx, stored postgres.Schedule, run postgres.Run) error {
	unwanted := api.NotifySuccess
	if run.Status == api.RunSucceeded {
		unwanted = api.NotifyFailure
	}
	if stored.Notify == nil || stored.Notify.On == unwanted {
		return nil
	}
	if run.Attempts > 0 && run.Call.Creator != stored.Creator {
		// The URL is the choice of a new creator, whose rights may be fewer.
		run.Result, run.Message = nil, ""
	}
	notice := api.RunNotice{Event: api.EventRunEnded, Skill: run.Call.Skill, Run: new(runFormatter(stored)(run))}
	return s.enqueue(ctx, tx, stored, run.RunID, notice)
}

func (s *Service) enqueue(ctx context.Context, tx *postgres.Tx, stored postgres.Schedule, about string, notice api.RunNotice) error {
	notice.Job, notice.Skill = stored.Name, cmp.Or(notice.Skill, stored.Skill)
	body, err := json.Marshal(notice)
	if err != nil {
		return err
	}
	id := "msg_" + strings.TrimPrefix(about, runPrefix)
	return tx.Enqueue(ctx, hook.Delivery{ID: id, Body: body, URL: stored.Notify.URL, Signer: stored.ID})
}
