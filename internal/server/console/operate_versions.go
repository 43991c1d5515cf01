package console

import (
	"fmt"
	"strconv"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/scan"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/manifest"
)

const (
	// The page is small because each held version's findings cost a query.
	heldPerPage = 20
	allTraffic  = 100
)

// heldRow is a held version. An imported one has no files to read, so it comes with its whole Definition.
type heldRow struct {
	Held api.Version
	// InService is the skill's current version, or "".
	Source, InService, Definition string
}

func (o operator) held(v *visit) (any, error) {
	found, err := o.Browse.Holds(v.Caller, page.Request{Limit: new(heldPerPage), Cursor: v.field("cursor")})
	rows := api.Page[heldRow]{Items: make([]heldRow, len(found.Items)), NextCursor: found.NextCursor}
	for i := 0; i < len(found.Items) && err == nil; i++ {
		rows.Items[i], err = o.readHeld(v, found.Items[i])
	}
	return listPageOf(v, rows), err
}

func (o operator) readHeld(v *visit, held api.Version) (row heldRow, err error) {
	id := skill.ID{Namespace: held.Namespace, Name: held.Name}
	if row.Held, err = o.Browse.Version(v.Context(), v.Caller, id, held.Version); err != nil {
		return row, err
	}
	entry, err := o.Catalog.Find(v.Caller, id)
	if err != nil || !entry.Kind.Traits().Imported {
		return row, err
	}
	definition, err := manifest.Read(row.Held.Manifest)
	if err != nil {
		return row, err
	}
	row.Source, row.InService, row.Definition = entry.Source, o.Browse.Describe(v.Caller, entry).Version, exactJSON(row.Held.Manifest)
	// Findings are stored only with a package.
	row.Held.Findings = scan.Tool(imported.NewWords(nil, definition))
	return row, nil
}

func (o operator) release(v *visit) (actionResult, error) {
	id, err := v.postedSkill()
	if err != nil {
		return actionResult{}, err
	}
	if !v.confirmed() {
		return v.askToConfirm("Release", fmt.Sprintf("Release %s@%s?", id, v.posted("version")),
			"Whoever sees the skill can then read, install or call this version, with all that the scan found in it.")
	}
	released, err := o.Registry.Release(v.Context(), v.Caller, id, v.posted("version"))
	return resultf("%s@%s is released.", id, released.Version), err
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

func (o operator) rollouts(v *visit) (any, error) {
	found, err := o.Browse.Rollouts(v.Caller, v.paging())
	rows := api.Page[rolloutRow]{NextCursor: found.NextCursor}
	for _, of := range found.Items {
		rows.Items = append(rows.Items, rolloutRow{of})
	}
	return listPageOf(v, rows), err
}

// postedCanary rejects a form from a stale page, which could otherwise restart a canary that has been
// rolled back.
func (o operator) postedCanary(v *visit) (id skill.ID, version string, err error) {
	if id, err = v.postedSkill(); err != nil {
		return id, "", err
	}
	if err := o.Catalog.Sync(v.Context()); err != nil {
		return id, "", err
	}
	now, err := o.Browse.Get(v.Caller, id)
	if version = v.posted("version"); err == nil && (now.Rollout == nil || now.Rollout.Version != version) {
		err = api.Problemf(api.CodeConflict,
			"%s@%.70s is not the canary any more, so nothing was changed: the audit log tells how its rollout ended", id, version)
	}
	return id, version, err
}

func (o operator) share(v *visit) (actionResult, error) {
	id, version, err := o.postedCanary(v)
	if err != nil {
		return actionResult{}, err
	}
	share, err := strconv.Atoi(strings.TrimSuffix(v.posted("percent"), "%"))
	if err != nil || share < 1 || share >= allTraffic {
		return actionResult{}, api.Problemf(api.CodeInvalidRequest,
			"the share is %.20q: give a whole number from 1 to 99, or promote or abort", v.posted("percent"))
	}
	_, err = o.Registry.SetRollout(v.Context(), v.Caller, id, api.RolloutChange{Version: version, Percent: share})
	return resultf("%s@%s now gets %d%% of calls.", id, version, share), err
}

func (o operator) promote(v *visit) (actionResult, error) {
	id, version, err := o.postedCanary(v)
	if err != nil {
		return actionResult{}, err
	} else if !v.confirmed() {
		return v.askToConfirm("Promote", fmt.Sprintf("Promote %s@%s?", id, version),
			"It becomes the current version, and gets every call that names none. Only a yank takes that back.")
	}
	_, err = o.Registry.SetRollout(v.Context(), v.Caller, id, api.RolloutChange{Version: version, Percent: allTraffic})
	return resultf("%s@%s is now the current version.", id, version), err
}

func (o operator) abort(v *visit) (actionResult, error) {
	id, version, err := o.postedCanary(v)
	if err != nil {
		return actionResult{}, err
	} else if !v.confirmed() {
		return v.askToConfirm("Abort", fmt.Sprintf("Abort the rollout of %s@%s?", id, version),
			"Its share goes back to the current version, and the evidence so far is dropped.")
	}
	_, err = o.Registry.AbortRollout(v.Context(), v.Caller, id)
	return resultf("%s@%s is rolled back.", id, version), err
}
