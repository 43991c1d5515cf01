package console

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/page"
)

const (
	// Schedules, hooks and sources cannot be listed by health, so up to maxChecked are read and filtered.
	maxChecked, checkedPerPage = 1000, 200
	// A hook keeps its last failure until it is saved again, so an older one is taken to be over.
	recentFailure = 24 * time.Hour
)

// readForCard reads a list's first maxChecked items. If there are more, the card stops claiming that all is well.
func readForCard[T any](card *overviewCard, list func(page.Request) (api.Page[T], error)) (all api.Page[T], err error) {
	for request := (page.Request{Limit: new(checkedPerPage)}); len(all.Items) < maxChecked; request.Cursor = *all.NextCursor {
		found, err := list(request)
		if all.Items, all.NextCursor = append(all.Items, found.Items...), found.NextCursor; err != nil || all.NextCursor == nil {
			return all, err
		}
	}
	card.EmptyText = "None among the first " + strconv.Itoa(maxChecked) + "."
	return all, nil
}

func (o operator) schedulesForCard(v *visit, card *overviewCard, state string) (api.Page[api.Schedule], error) {
	found, err := readForCard(card, func(request page.Request) (api.Page[api.Schedule], error) {
		return o.Schedules.List(v.Context(), v.Caller, request)
	})
	found.Items = slices.DeleteFunc(found.Items, func(job api.Schedule) bool { return job.State != state })
	return found, err
}

func (o operator) stoppedSchedules(v *visit, _ page.Request) (overviewCard, error) {
	card := overviewCard{Title: "Stopped schedules", Path: "/operate/schedules", EmptyText: "No schedule has stopped."}
	found, err := o.schedulesForCard(v, &card, api.ScheduleStopped)
	return fillCard(card, found, func(job api.Schedule) cardItem {
		return cardItem{job.Name, job.StateReason, card.Path + "/" + job.Name}
	}), err
}

func (o operator) failingSchedules(v *visit, _ page.Request) (overviewCard, error) {
	card := overviewCard{Title: "Failing schedules", Path: "/operate/schedules", EmptyText: "No active schedule's last run failed."}
	found, err := o.schedulesForCard(v, &card, api.ScheduleActive)
	if err != nil {
		return card, err
	}
	failures, err := o.Schedules.Failures(v.Context(), v.Caller, found.Items...)
	found.Items = slices.DeleteFunc(found.Items, func(job api.Schedule) bool { return failures[job.Name] == nil })
	return fillCard(card, found, func(job api.Schedule) cardItem {
		run := failures[job.Name]
		return cardItem{job.Name, cmp.Or(run.Code, run.Status) + ": " + run.Message, card.Path + "/" + job.Name}
	}), err
}

func (o operator) failingHooks(v *visit, _ page.Request) (overviewCard, error) {
	card := overviewCard{Title: "Failing hooks", Path: "/operate/hooks", EmptyText: "No hook has failed in the last day."}
	found, err := readForCard(&card, func(request page.Request) (api.Page[api.Hook], error) {
		return o.Hooks.List(v.Context(), v.Caller, request)
	})
	found.Items = slices.DeleteFunc(found.Items, func(hook api.Hook) bool {
		return hook.LastFailure == nil || o.Now().Sub(hook.LastFailure.At) > recentFailure
	})
	return fillCard(card, found, func(hook api.Hook) cardItem {
		return cardItem{hook.Name, hook.LastFailure.Message, card.Path + "/" + hook.Name}
	}), err
}

func (o operator) failingSources(v *visit, _ page.Request) (overviewCard, error) {
	card := overviewCard{Title: "Failing sources", Path: "/operate/sources", EmptyText: "No source's last sync failed."}
	found, err := readForCard(&card, func(request page.Request) (api.Page[api.Source], error) {
		return o.Sources.Owned(v.Context(), v.Caller, request)
	})
	found.Items = slices.DeleteFunc(found.Items, func(source api.Source) bool { return source.LastSync == nil || source.LastSync.OK })
	return fillCard(card, found, func(source api.Source) cardItem {
		id := source.Namespace + "/" + source.Name
		return cardItem{id, cmp.Or(source.LastSync.Message, words(source.LastSync.Reason)), card.Path + "/" + id}
	}), err
}
