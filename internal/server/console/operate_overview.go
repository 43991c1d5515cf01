package console

import (
	"errors"
	"slices"
	"strconv"

	"skillshub/api"
	"skillshub/internal/domain/page"
)

const (
	// concernsCounted bounds the overview's work: past it, a count says "or more".
	concernsCounted = 50
	concernsNamed   = 3
	// Whether a schedule has stopped is only known by looking at it.
	schedulesChecked = 200
)

// concern is one kind of thing that may need an operator.
type concern struct {
	Title, Path string
	// Calm is said when there is none.
	Calm  string
	Count string
	First []concernItem
}

type concernItem struct{ Name, Note string }

func concernOf[T any](c concern, found api.Page[T], describe func(T) concernItem) concern {
	if c.Count = strconv.Itoa(len(found.Items)); found.NextCursor != nil {
		c.Count += "+"
	}
	for _, item := range found.Items[:min(len(found.Items), concernsNamed)] {
		c.First = append(c.First, describe(item))
	}
	return c
}

func (d desk) overview(v *visit) (any, error) {
	var concerns []concern
	var failures []error
	for _, source := range []struct {
		needs api.Scope
		read  func(*visit, page.Request) (concern, error)
	}{
		{api.ScopeApprove, d.waitingCalls}, {api.ScopeAdmin, d.waitingVersions}, {api.ScopeInvoke, d.stoppedSchedules},
		{api.ScopePublish, d.dyingSkills}, {api.ScopePublish, d.openRollouts},
	} {
		if v.Caller.Has(source.needs) {
			found, err := source.read(v, page.Request{Limit: new(concernsCounted)})
			concerns, failures = append(concerns, found), append(failures, err)
		}
	}
	return concerns, errors.Join(failures...)
}

func (d desk) waitingCalls(v *visit, request page.Request) (concern, error) {
	found, err := d.Approvals.List(v.Context(), v.Caller, api.ApprovalPending, request)
	return concernOf(concern{Title: "Calls to approve", Path: "/operate/approvals", Calm: "No call is waiting."}, found,
		func(call api.Approval) concernItem { return concernItem{call.Skill, "called by " + call.CallerName} }), err
}

func (d desk) waitingVersions(v *visit, request page.Request) (concern, error) {
	found, err := d.Browse.Holds(v.Caller, request)
	return concernOf(concern{Title: "Held versions", Path: "/operate/held", Calm: "No scan is holding a version."}, found,
		func(held api.Version) concernItem { return concernItem{held.Namespace + "/" + held.Name, held.Version} }), err
}

func (d desk) stoppedSchedules(v *visit, _ page.Request) (concern, error) {
	found, err := d.Schedules.List(v.Context(), v.Caller, page.Request{Limit: new(schedulesChecked)})
	found.Items = slices.DeleteFunc(found.Items, func(job api.Schedule) bool { return job.State != api.ScheduleStopped })
	calm := "No schedule has stopped."
	if found.NextCursor != nil {
		calm = "None of the first " + strconv.Itoa(schedulesChecked) + " has stopped."
	}
	return concernOf(concern{Title: "Stopped schedules", Path: "/operate/schedules", Calm: calm}, found,
		func(job api.Schedule) concernItem { return concernItem{job.Name, job.StateReason} }), err
}

func (d desk) dyingSkills(v *visit, request page.Request) (concern, error) {
	found, err := d.Browse.Zombies(v.Caller, request)
	return concernOf(concern{Title: "Zombies", Path: "/operate/zombies", Calm: "No skill is marked."}, found,
		func(zombie api.Skill) concernItem {
			return concernItem{zombie.Namespace + "/" + zombie.Name, zombie.StateReason}
		}), err
}

func (d desk) openRollouts(v *visit, request page.Request) (concern, error) {
	found, err := d.Browse.Rollouts(v.Caller, request)
	return concernOf(concern{Title: "Rollouts", Path: "/operate/rollouts", Calm: "No canary is out."}, found,
		func(of api.Skill) concernItem {
			return concernItem{of.Namespace + "/" + of.Name, of.Rollout.Version + " gets " + strconv.Itoa(of.Rollout.Percent) + "% of calls"}
		}), err
}
