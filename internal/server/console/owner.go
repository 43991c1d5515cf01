package console

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"

	"skillshub/api"
	"skillshub/internal/domain/page"
)

// ownerRoutes are the page on which an owner sees a skill's callers, and changes its state.
func (c *console) ownerRoutes() []route {
	const path = "/skills/{namespace}/{name}/owner"
	return []route{
		{http.MethodGet, path, api.ScopePublish, c.ownerPage},
		{http.MethodPost, path, api.ScopePublish, c.ownerPage},
	}
}

type ownerData struct {
	skillHead
	Usage    api.Usage
	Versions []api.Version
	Next     string
	Message  string
	Problem  *api.Problem
	// Form holds what was sent, so that a refusal or a question loses nothing typed.
	Form     url.Values
	Question *ownerQuestion
}

// ownerQuestion is asked before a change.
type ownerQuestion struct {
	Verb, Subject, Consequence string
	Affected                   *api.Affected
	// Execute is true if the answer allows a real call as the skill's test.
	Execute bool
	// Again is true if the last answer was about other affected parties.
	Again bool
}

// Revision covers who is affected. It leaves out what every call changes, or a busy skill could never be retired: the counts,
// and which callers fit in a truncated list.
func (q ownerQuestion) Revision() string {
	if q.Affected == nil {
		return ""
	}
	others, callers := *q.Affected, map[string]bool{}
	others.Callers = nil
	if !q.Affected.Truncated {
		for _, row := range q.Affected.Callers {
			callers[row.Caller] = true
		}
	}
	return revisionFrom(others, callers)
}

// Seen sums up what the page shows of the skill. A form that brings back another sum is stale.
func (d ownerData) Seen() string {
	s := d.Skill
	return revisionFrom(s.State, s.StateReason, s.Successor, s.Version, s.Pinned, d.Owner.Contact, d.Owner.Description)
}

// Typed returns what was sent in a field, or else what is stored.
func (d ownerData) Typed(field, stored string) string {
	if d.Form.Has(field) {
		return d.Form.Get(field)
	}
	return stored
}

func (c *console) ownerPage(v *visit) (view, error) {
	if err := c.Catalog.Sync(v.Context()); err != nil {
		return view{}, err
	}
	head, err := c.openSkill(v, "")
	if err != nil {
		return view{}, err
	}
	data := ownerData{skillHead: head, Form: v.PostForm}
	if data.Usage, err = c.Usage.Of(v.Context(), v.Caller, head.ID); err != nil {
		return view{}, err
	}
	if v.posted("do") == "contact" {
		if err := v.Caller.RequireIn(api.ScopeAdmin, head.ID.Namespace); err != nil {
			return view{}, err
		}
	}
	if v.Method == http.MethodPost && v.posted("cancelled") == "" {
		done, err := c.ownerAction(v, &data)
		if data.Problem, err = splitProblem(err); err != nil {
			return view{}, err
		} else if data.Problem == nil && data.Question != nil {
			return view{template: "owner-confirm", Title: head.ID.String(), Data: data}, nil
		} else if data.Problem == nil {
			v.setCookie(flashCookie, url.QueryEscape(done), flashLifetime)
			return redirect(head.URL() + "/owner"), nil
		}
	}
	versions, err := c.Browse.Versions(v.Caller, head.ID, page.Request{Cursor: v.field("cursor")})
	if data.Versions, data.Message = versions.Items, v.takeFlash(); versions.NextCursor != nil {
		data.Next = withQuery(head.URL()+"/owner", url.Values{"cursor": {*versions.NextCursor}})
	}
	return view{template: "owner", Title: "Callers of " + head.ID.String(), Data: data, status: statusOfProblem(data.Problem)}, err
}

var errStale = api.Problemf(api.CodeConflict,
	"the skill has changed since you loaded the page, so nothing was done: here it is as it is now")

// ownerAction makes a change once it is confirmed for those whom it affects now. Until then it sets the question.
func (c *console) ownerAction(v *visit, d *ownerData) (done string, err error) {
	if v.posted("do") != "contact" {
		if _, err := c.ownerChange(v, d, true); err != nil || !v.confirmed() {
			return "", err
		}
		if v.posted("revision") != d.Question.Revision() {
			d.Question.Again = true
			return "", nil
		}
		d.Question = nil
	}
	return c.ownerChange(v, d, false)
}

// ownerChange sets the question to ask, or makes the change and says what it did.
func (c *console) ownerChange(v *visit, d *ownerData, ask bool) (done string, err error) {
	do := v.posted("do")
	switch {
	case d.Form.Get("seen") != d.Seen() && (do != "contact" || d.Form.Has("seen")):
		return "", errStale
	case do == "contact":
		change := api.NamespaceChange{Contact: new(v.posted("contact")), Description: new(v.posted("description"))}
		_, err := c.Registry.PutNamespace(v.Context(), v.Caller, d.ID.Namespace, change, false)
		return "The namespace's contact and description are saved.", err
	case do == "yank" || do == "unyank":
		return c.ownerYank(v, d, do == "yank", ask)
	}
	action, known := stateActions[do]
	if !known {
		return "", api.Problemf(api.CodeMalformed, "this page has no action %.40q: use one of its buttons", do)
	}
	change, question := action.change, action.question
	if change.State != "" {
		change.Reason, change.Successor = v.posted("reason"), v.posted("successor")
	}
	change.IfState, change.DryRun = d.Skill.State, ask
	changed, err := c.Registry.SetState(v.Context(), v.Caller, d.ID, change, v.posted("execute") != "")
	if api.CodeOf(err) == api.CodeSmokeWouldAct {
		question = ownerQuestion{Verb: "Call and restore", Execute: true, Consequence: "It has no harmless test, so the call may act."}
		ask, err = true, nil
	}
	if ask {
		question.Subject, question.Affected = d.ID.String(), changed.Affected
		d.Question = &question
	}
	return fmt.Sprintf("%s is %s.", d.ID, cmp.Or(action.done, string(changed.State))), err
}

var stateActions = map[string]struct {
	change   api.StateChange
	question ownerQuestion
	// done is empty if the new state says it.
	done string
}{
	"deprecate": {change: api.StateChange{State: api.StateDeprecated}, question: ownerQuestion{
		Verb: "Deprecate", Consequence: "Its calls keep working, and each carries a warning.",
	}},
	"retire": {change: api.StateChange{State: api.StateRetired}, question: ownerQuestion{
		Verb: "Retire", Consequence: "It can no longer be found, called or installed, until it is restored.",
	}},
	"restore": {change: api.StateChange{Restore: true}, question: ownerQuestion{
		Verb: "Restore", Consequence: "A zombie gets its earlier state back, and any other skill becomes active.",
	}},
	"pin":   {api.StateChange{Pinned: new(true)}, ownerQuestion{Verb: "Pin", Consequence: "No sweep will mark or retire it."}, "pinned"},
	"unpin": {api.StateChange{Pinned: new(false)}, ownerQuestion{Verb: "Unpin", Consequence: "A sweep may retire it."}, "no longer pinned"},
}

func (c *console) ownerYank(v *visit, d *ownerData, yank, ask bool) (done string, err error) {
	version, err := c.Registry.PreviewYank(v.Context(), v.Caller, d.ID, d.Form.Get("version"))
	if err != nil {
		return "", err
	} else if version.Yanked == yank {
		return "", errStale
	}
	subject := d.ID.String() + "@" + version.Version
	question := ownerQuestion{Verb: "Yank", Subject: subject, Affected: version.Affected}
	question.Consequence, done = "Ranges skip it. Exact pins keep working, with a warning.", subject+" is yanked."
	if !yank {
		question, done = ownerQuestion{Verb: "Unyank", Subject: subject, Consequence: "Ranges may pick it again."}, subject+" is on offer again."
	}
	if ask {
		d.Question = &question
		return "", nil
	}
	_, err = c.Registry.Yank(v.Context(), v.Caller, d.ID, version.Version, yank)
	return done, err
}
