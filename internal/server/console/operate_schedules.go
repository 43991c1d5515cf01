package console

import (
	"fmt"

	"skillshub/api"
)

func (o operator) schedules(v *visit) (any, error) {
	found, err := o.Schedules.List(v.Context(), v.Caller, v.paging())
	if err != nil {
		return nil, err
	}
	failures, err := o.Schedules.Failures(v.Context(), v.Caller, found.Items...)
	return struct {
		listPage[api.Schedule]
		Failures map[string]*api.Run
	}{listPageOf(v, found), failures}, err
}

func (o operator) schedule(v *visit) (any, error) {
	found, err := o.Schedules.Get(v.Context(), v.Caller, v.param("name"))
	if err != nil {
		return nil, err
	}
	runs, err := o.Schedules.Runs(v.Context(), v.Caller, found.Name, v.paging())
	return struct {
		api.Schedule
		ExactParams, Revision string
		Runs                  listPage[api.Run]
	}{found, exactJSON(found.Params), runRevision(found), listPageOf(v, runs)}, err
}

// runRevision covers the call that a run makes, and not when it is due.
func runRevision(s api.Schedule) string { return revisionFrom(s.Skill, s.Params, s.Context, s.Creator) }

func (o operator) pause(v *visit) (actionResult, error) {
	changed, err := o.Schedules.SetPaused(v.Context(), v.Caller, v.param("name"), v.posted("do") == "pause")
	return resultf("%s is %s.", changed.Name, changed.State), err
}

func (o operator) runNow(v *visit) (actionResult, error) {
	found, err := o.Schedules.Get(v.Context(), v.Caller, v.param("name"))
	if err != nil {
		return actionResult{}, err
	}
	if err := v.checkRevision(found.Name, runRevision(found)); err != nil {
		return actionResult{}, err
	}
	if !v.confirmed() {
		return v.askToConfirm("Run now", fmt.Sprintf("Run %s now?", found.Name),
			fmt.Sprintf("It makes a real call to %s, with the rights of %s.", found.Skill, found.CreatorName))
	}
	_, err = o.Schedules.RunNow(v.Context(), v.Caller, found.Name)
	// With no cursor, the history starts at the new run.
	return actionResult{message: "A run of " + found.Name + " is queued.", next: v.URL.EscapedPath()}, err
}
