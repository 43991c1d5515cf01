package console

import (
	"fmt"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

const furthestForecast = 365

func (v *visit) sentSkill() (skill.ID, error) {
	id, err := skill.ParseID(v.sent("skill"))
	if err != nil {
		return id, api.Problemf(api.CodeMalformed, "%v", err)
	}
	return id, nil
}

func (d desk) zombies(v *visit) (any, error) {
	found, err := d.Browse.Zombies(v.Caller, v.paging())
	return deskRowsOf(v, found), err
}

func (d desk) restore(v *visit) (deskOutcome, error) {
	id, err := v.sentSkill()
	if err != nil {
		return deskOutcome{}, err
	}
	_, err = d.Registry.SetState(v.Context(), v.Caller, id, api.StateChange{State: api.StateActive}, v.confirmed())
	if api.CodeOf(err) == api.CodeSmokeWouldAct {
		return v.askFirst("Call and restore", fmt.Sprintf("Test %s with a real call?", id),
			"A skill is tested before it is restored. This one has no harmless test, so the call may act.")
	}
	return didf("%s is active again.", id), err
}

func (d desk) pin(v *visit) (deskOutcome, error) {
	id, err := v.sentSkill()
	if err != nil {
		return deskOutcome{}, err
	}
	pinned := v.sent("do") == "pin"
	_, err = d.Registry.SetState(v.Context(), v.Caller, id, api.StateChange{Pinned: &pinned}, false)
	if pinned {
		return didf("%s is pinned: no sweep will retire it.", id), err
	}
	return didf("%s is no longer pinned.", id), err
}

// sweeps makes one dry run a page, since each reads the record of every skill that is due.
func (d desk) sweeps(v *visit) (any, error) {
	var days int
	if text := v.field("days"); text != "" {
		var err error
		if days, err = strconv.Atoi(text); err != nil || days < 0 || days > furthestForecast {
			return nil, api.Problemf(api.CodeMalformed, "days is %.20q: give 0 to %d", text, furthestForecast)
		}
	}
	asOf := d.Now().Add(time.Duration(days) * 24 * time.Hour)
	sweep, err := d.Lifecycle.Sweep(v.Context(), v.Caller, api.SweepRequest{DryRun: true, AsOf: &asOf})
	if err != nil {
		return nil, err
	}
	changes := make(map[string]api.Transition, len(sweep.Changes))
	for _, change := range sweep.Changes {
		changes[change.Skill] = change
	}
	found, err := page.Of(v.paging(), "sweep", changes)
	return struct {
		deskRows[api.Transition]
		Days    int
		AsOf    time.Time
		Summary string
	}{deskRowsOf(v, found), days, asOf, sweepSummary(sweep)}, err
}

func (d desk) sweep(v *visit) (deskOutcome, error) {
	sweep, err := d.Lifecycle.Sweep(v.Context(), v.Caller, api.SweepRequest{DryRun: !v.confirmed()})
	if err == nil && !v.confirmed() {
		return v.askFirst("Sweep", "Sweep now?", "As things stand: "+sweepSummary(sweep)+". Owners are told, and retired skills refuse calls.")
	}
	return didf("Swept: %s.", sweepSummary(sweep)), err
}

func sweepSummary(sweep api.Sweep) string {
	to := map[api.State]int{}
	for _, change := range sweep.Changes {
		to[change.To]++
	}
	return fmt.Sprintf("%d marked, %d retired, %d revived", to[api.StateZombie], to[api.StateRetired], to[api.StateActive]+to[api.StateDeprecated])
}
