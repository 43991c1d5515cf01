package console

import (
	"fmt"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

const maxForecastDays = 365

func (v *visit) postedSkill() (skill.ID, error) {
	id, err := skill.ParseID(v.posted("skill"))
	if err != nil {
		return id, api.Problemf(api.CodeMalformed, "%v", err)
	}
	return id, nil
}

func (o operator) zombies(v *visit) (any, error) {
	found, err := o.Browse.Zombies(v.Caller, v.paging())
	return listPageOf(v, found), err
}

func (o operator) restore(v *visit) (actionResult, error) {
	id, err := v.postedSkill()
	if err != nil {
		return actionResult{}, err
	}
	if err := o.checkStillZombie(v, id); err != nil {
		return actionResult{}, err
	}
	restored, err := o.Registry.SetState(v.Context(), v.Caller, id, api.StateChange{Restore: true, IfState: api.StateZombie}, v.confirmed())
	if api.CodeOf(err) == api.CodeSmokeWouldAct {
		return v.askToConfirm("Call and restore", fmt.Sprintf("Test %s with a real call?", id),
			"A skill is tested before it is restored. This one has no harmless test, so the call may act.")
	}
	return resultf("%s is %s again.", id, restored.State), err
}

// checkStillZombie rejects a form from a stale page, which could otherwise undo a deprecation or a retirement.
func (o operator) checkStillZombie(v *visit, id skill.ID) error {
	if err := o.Catalog.Sync(v.Context()); err != nil {
		return err
	}
	now, err := o.Catalog.Find(v.Caller, id)
	if err == nil && now.State != api.StateZombie {
		return api.Problemf(api.CodeConflict, "%s is %s now, and no longer a zombie, so nothing was changed: see its page", id, now.State)
	}
	return err
}

func (o operator) pin(v *visit) (actionResult, error) {
	id, err := v.postedSkill()
	if err != nil {
		return actionResult{}, err
	}
	pinned := v.posted("do") == "pin"
	_, err = o.Registry.SetState(v.Context(), v.Caller, id, api.StateChange{Pinned: &pinned}, false)
	if pinned {
		return resultf("%s is pinned: no sweep will retire it.", id), err
	}
	return resultf("%s is no longer pinned.", id), err
}

// sweeps forecasts one date per page, because a dry run reads the usage of every skill that is due.
func (o operator) sweeps(v *visit) (any, error) {
	var days int
	if text := v.field("days"); text != "" {
		var err error
		if days, err = strconv.Atoi(text); err != nil || days < 0 || days > maxForecastDays {
			return nil, api.Problemf(api.CodeMalformed, "days is %.20q: give 0 to %d", text, maxForecastDays)
		}
	}
	asOf := o.Now().Add(time.Duration(days) * 24 * time.Hour)
	sweep, err := o.Lifecycle.Sweep(v.Context(), v.Caller, api.SweepRequest{DryRun: true, AsOf: &asOf})
	if err != nil {
		return nil, err
	}
	changes := make(map[string]api.Transition, len(sweep.Changes))
	for _, change := range sweep.Changes {
		changes[change.Skill] = change
	}
	found, err := page.Of(v.paging(), "sweep", changes)
	return struct {
		listPage[api.Transition]
		Days    int
		AsOf    time.Time
		Summary string
	}{listPageOf(v, found), days, asOf, sweepSummary(sweep)}, err
}

func (o operator) sweep(v *visit) (actionResult, error) {
	forecast, err := o.Lifecycle.Sweep(v.Context(), v.Caller, api.SweepRequest{DryRun: true})
	if err != nil {
		return actionResult{}, err
	}
	nextStates := map[string]api.State{}
	for _, change := range forecast.Changes {
		nextStates[change.Skill] = change.To
	}
	if err := v.checkRevision("the forecast", revisionFrom(nextStates)); err != nil {
		return actionResult{}, err
	}
	if !v.confirmed() {
		return v.askToConfirm("Sweep", "Sweep now?",
			"As things stand: "+sweepSummary(forecast)+". Owners are told, and retired skills refuse calls.")
	}
	sweep, err := o.Lifecycle.Sweep(v.Context(), v.Caller, api.SweepRequest{})
	return resultf("Swept: %s.", sweepSummary(sweep)), err
}

func sweepSummary(sweep api.Sweep) string {
	to := map[api.State]int{}
	for _, change := range sweep.Changes {
		to[change.To]++
	}
	return fmt.Sprintf("%d marked, %d retired, %d revived",
		to[api.StateZombie], to[api.StateRetired], to[api.StateActive]+to[api.StateDeprecated])
}
