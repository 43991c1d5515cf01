package console

import (
	"fmt"
	"strconv"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

const (
	// Each held version's findings take a query.
	heldPerPage = 20
	wholeShare  = 100
)

func (d desk) held(v *visit) (any, error) {
	found, err := d.Browse.Holds(v.Caller, page.Request{Limit: new(heldPerPage), Cursor: v.field("cursor")})
	for i := 0; i < len(found.Items) && err == nil; i++ {
		held := found.Items[i]
		found.Items[i], err = d.Browse.Version(v.Context(), v.Caller, skill.ID{Namespace: held.Namespace, Name: held.Name}, held.Version)
	}
	return deskRowsOf(v, found), err
}

func (d desk) release(v *visit) (deskOutcome, error) {
	id, err := v.sentSkill()
	if err != nil {
		return deskOutcome{}, err
	}
	if !v.confirmed() {
		return v.askFirst("Release", fmt.Sprintf("Release %s@%s?", id, v.sent("version")),
			"Whoever sees the skill can then read and install this version, with all that the scan found in it.")
	}
	released, err := d.Registry.Release(v.Context(), v.Caller, id, v.sent("version"))
	return didf("%s@%s is released.", id, released.Version), err
}

// rolloutRow is a skill with a canary.
type rolloutRow struct{ api.Skill }

// Rate gives the share of calls that failed.
func (rolloutRow) Rate(failures, calls int64) string {
	if calls == 0 {
		return "–"
	}
	return percent(float64(failures) / float64(calls))
}

func (d desk) rollouts(v *visit) (any, error) {
	found, err := d.Browse.Rollouts(v.Caller, v.paging())
	rows := api.Page[rolloutRow]{NextCursor: found.NextCursor}
	for _, of := range found.Items {
		rows.Items = append(rows.Items, rolloutRow{of})
	}
	return deskRowsOf(v, rows), err
}

// sentCanary refuses a form from a page that is out of date, which would
// otherwise bring back a canary that has since been rolled back.
func (d desk) sentCanary(v *visit) (id skill.ID, version string, err error) {
	if id, err = v.sentSkill(); err != nil {
		return id, "", err
	}
	if err := d.Catalog.Sync(v.Context()); err != nil {
		return id, "", err
	}
	now, err := d.Browse.Get(v.Caller, id)
	if version = v.sent("version"); err == nil && (now.Rollout == nil || now.Rollout.Version != version) {
		err = api.Problemf(api.CodeConflict, "%s@%.70s is not the canary any more, so nothing was changed: the audit log tells how its rollout ended", id, version)
	}
	return id, version, err
}

func (d desk) share(v *visit) (deskOutcome, error) {
	id, version, err := d.sentCanary(v)
	if err != nil {
		return deskOutcome{}, err
	}
	share, err := strconv.Atoi(strings.TrimSuffix(v.sent("percent"), "%"))
	if err != nil || share < 1 || share >= wholeShare {
		return deskOutcome{}, api.Problemf(api.CodeInvalidRequest, "the share is %.20q: give a whole number from 1 to 99, or promote or abort", v.sent("percent"))
	}
	_, err = d.Registry.SetRollout(v.Context(), v.Caller, id, api.RolloutChange{Version: version, Percent: share})
	return didf("%s@%s now gets %d%% of calls.", id, version, share), err
}

func (d desk) promote(v *visit) (deskOutcome, error) {
	id, version, err := d.sentCanary(v)
	if err != nil {
		return deskOutcome{}, err
	} else if !v.confirmed() {
		return v.askFirst("Promote", fmt.Sprintf("Promote %s@%s?", id, version),
			"It becomes the current version, and gets every call that names none. Only a yank takes that back.")
	}
	_, err = d.Registry.SetRollout(v.Context(), v.Caller, id, api.RolloutChange{Version: version, Percent: wholeShare})
	return didf("%s@%s is now the current version.", id, version), err
}

func (d desk) abort(v *visit) (deskOutcome, error) {
	id, version, err := d.sentCanary(v)
	if err != nil {
		return deskOutcome{}, err
	} else if !v.confirmed() {
		return v.askFirst("Abort", fmt.Sprintf("Abort the rollout of %s@%s?", id, version),
			"Its share goes back to the current version, and the evidence so far is dropped.")
	}
	_, err = d.Registry.AbortRollout(v.Context(), v.Caller, id)
	return didf("%s@%s is rolled back.", id, version), err
}
