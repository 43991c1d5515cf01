package console

import (
	"errors"
	"strconv"

	"skillshub/api"
	"skillshub/internal/domain/page"
)

const (
	// maxCounted limits the overview's work. A larger count is shown with a "+".
	maxCounted = 50
	maxNamed   = 3
)

// overviewCard is one kind of item that may need an operator's attention.
type overviewCard struct {
	Title, Path string
	// EmptyText is shown when there are no items.
	EmptyText string
	Count     string
	First     []cardItem
}

type cardItem struct{ Name, Note, Path string }

func fillCard[T any](c overviewCard, found api.Page[T], describe func(T) cardItem) overviewCard {
	if c.Count = strconv.Itoa(len(found.Items)); found.NextCursor != nil {
		c.Count += "+"
	}
	for _, item := range found.Items[:min(len(found.Items), maxNamed)] {
		c.First = append(c.First, describe(item))
	}
	return c
}

func (o operator) overview(v *visit) (any, error) {
	var cards []overviewCard
	var failures []error
	for _, source := range []struct {
		needs api.Scope
		read  func(*visit, page.Request) (overviewCard, error)
	}{
		{api.ScopeApprove, o.pendingApprovals}, {api.ScopeAdmin, o.heldVersions}, {api.ScopeInvoke, o.stoppedSchedules},
		{api.ScopeInvoke, o.failingSchedules}, {api.ScopeAdmin, o.failingHooks}, {api.ScopePublish, o.failingSources},
		{api.ScopePublish, o.zombieSkills}, {api.ScopePublish, o.openRollouts},
	} {
		if v.Caller.Has(source.needs) {
			found, err := source.read(v, page.Request{Limit: new(maxCounted)})
			cards, failures = append(cards, found), append(failures, err)
		}
	}
	return cards, errors.Join(failures...)
}

func (o operator) pendingApprovals(v *visit, request page.Request) (overviewCard, error) {
	found, err := o.Approvals.List(v.Context(), v.Caller, api.ApprovalPending, request)
	return fillCard(overviewCard{Title: "Calls to approve", Path: "/operate/approvals", EmptyText: "No call is waiting."}, found,
		func(call api.Approval) cardItem {
			return cardItem{call.Skill, "called by " + call.CallerName, "/operate/approvals/" + call.TaskID}
		}), err
}

func (o operator) heldVersions(v *visit, request page.Request) (overviewCard, error) {
	found, err := o.Browse.Holds(v.Caller, request)
	return fillCard(overviewCard{Title: "Held versions", Path: "/operate/held", EmptyText: "No scan is holding a version."}, found,
		func(held api.Version) cardItem {
			id := held.Namespace + "/" + held.Name
			return cardItem{id, held.Version, "/skills/" + id + "/versions/" + held.Version}
		}), err
}

func (o operator) zombieSkills(v *visit, request page.Request) (overviewCard, error) {
	found, err := o.Browse.Zombies(v.Caller, request)
	return fillCard(overviewCard{Title: "Zombies", Path: "/operate/zombies", EmptyText: "No skill is marked."}, found,
		func(zombie api.Skill) cardItem {
			id := zombie.Namespace + "/" + zombie.Name
			return cardItem{id, zombie.StateReason, "/skills/" + id}
		}), err
}

func (o operator) openRollouts(v *visit, request page.Request) (overviewCard, error) {
	found, err := o.Browse.Rollouts(v.Caller, request)
	return fillCard(overviewCard{Title: "Rollouts", Path: "/operate/rollouts", EmptyText: "No canary is out."}, found,
		func(of api.Skill) cardItem {
			id := of.Namespace + "/" + of.Name
			return cardItem{id, of.Rollout.Version + " gets " + strconv.Itoa(of.Rollout.Percent) + "% of calls", "/skills/" + id}
		}), err
}
