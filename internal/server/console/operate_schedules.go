package console

import (
	"fmt"

	"skillshub/api"
)

func (d desk) schedules(v *visit) (any, error) {
	found, err := d.Schedules.List(v.Context(), v.Caller, v.paging())
	return deskRowsOf(v, found), err
}

func (d desk) schedule(v *visit) (any, error) {
	found, err := d.Schedules.Get(v.Context(), v.Caller, v.param("name"))
	if err != nil {
		return nil, err
	}
	runs, err := d.Schedules.Runs(v.Context(), v.Caller, found.Name, v.paging())
	return struct {
		api.Schedule
		ExactParams string
		Runs        deskRows[api.Run]
	}{found, exactJSON(found.Params), deskRowsOf(v, runs)}, err
}

func (d desk) pause(v *visit) (deskOutcome, error) {
	changed, err := d.Schedules.SetPaused(v.Context(), v.Caller, v.param("name"), v.sent("do") == "pause")
	return didf("%s is %s.", changed.Name, changed.State), err
}

func (d desk) runNow(v *visit) (deskOutcome, error) {
	found, err := d.Schedules.Get(v.Context(), v.Caller, v.param("name"))
	if err != nil {
		return deskOutcome{}, err
	} else if !v.confirmed() {
		return v.askFirst("Run now", fmt.Sprintf("Run %s now?", found.Name),
			fmt.Sprintf("It makes a real call to %s, with the rights of %s.", found.Skill, found.CreatorName))
	}
	_, err = d.Schedules.RunNow(v.Context(), v.Caller, found.Name)
	// With no cursor, the history starts at the new run.
	return deskOutcome{said: "A run of " + found.Name + " is queued.", next: v.URL.EscapedPath()}, err
}
