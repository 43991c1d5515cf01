package console

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"skillshub/api"
)

const (
	// outcomeCookie carries what an action did to the page that follows it, so that a reload repeats nothing.
	outcomeCookie = "skillshub_outcome"
	outcomeLength = time.Minute
)

// desk serves the pages under /operate.
type desk struct{ *console }

// deskPage is one page, whose forms post to its own URL and name an action in the field "do".
type deskPage struct {
	Path string
	// Tab is empty for a page that lies below another.
	Tab      string
	needs    api.Scope
	template string
	read     func(*visit) (any, error)
	actions  deskActions
}

type deskActions map[string]func(*visit) (deskOutcome, error)

// deskOutcome is what an action did or, if ask is set, what it must know first.
type deskOutcome struct {
	said string
	// next is "" for the page that was posted to.
	next string
	// secret is shown in the reply itself, and so never kept or sent again.
	secret string
	ask    *deskQuestion
}

// deskQuestion repeats a form, for its sender to confirm.
type deskQuestion struct {
	Title, Consequence, Verb string
	Fields                   url.Values
	Back                     string
}

// deskData is what the pages' templates see.
type deskData struct {
	Tabs []deskPage
	Page any
	Said string
	// Secret is a new token's.
	Secret  string
	Problem *api.Problem
	// Sent holds a refused form, so that nothing typed is lost.
	Sent url.Values
}

// Chose reports whether a refused form had this value among those of a field.
func (d deskData) Chose(field string, value any) bool {
	return slices.Contains(d.Sent[field], fmt.Sprint(value))
}

func (d desk) pages() []deskPage {
	return []deskPage{
		{"/operate", "Overview", api.ScopeRead, "overview", d.overview, nil},
		{"/operate/approvals", "Approvals", api.ScopeApprove, "approvals", d.approvals, nil},
		{"/operate/approvals/{id}", "", api.ScopeApprove, "approval", d.approval, deskActions{api.DecisionApprove: d.decide, api.DecisionReject: d.decide}},
		{"/operate/held", "Held", api.ScopeAdmin, "held", d.held, deskActions{"release": d.release}},
		{"/operate/zombies", "Zombies", api.ScopePublish, "zombies", d.zombies, deskActions{"restore": d.restore, "pin": d.pin, "unpin": d.pin}},
		{"/operate/zombies/sweeps", "", api.ScopeAdmin, "sweeps", d.sweeps, deskActions{"sweep": d.sweep}},
		{"/operate/rollouts", "Rollouts", api.ScopePublish, "rollouts", d.rollouts, deskActions{"share": d.share, "promote": d.promote, "abort": d.abort}},
		{"/operate/schedules", "Schedules", api.ScopeInvoke, "schedules", d.schedules, nil},
		{"/operate/schedules/{name}", "", api.ScopeInvoke, "schedule", d.schedule, deskActions{"pause": d.pause, "resume": d.pause, "run": d.runNow}},
		{"/operate/hooks", "Hooks", api.ScopeAdmin, "hooks", d.hooks, deskActions{"add": d.addHook}},
		{"/operate/hooks/{name}", "", api.ScopeAdmin, "hook", d.hook, deskActions{"save": d.editHook, "delete": d.deleteHook}},
		{"/operate/plugins", "Plugins", api.ScopePublish, "plugins", d.plugins, nil},
		{"/operate/plugins/{namespace}/{name}", "", api.ScopePublish, "plugin", d.plugin, deskActions{"activate": d.activate, "deactivate": d.deactivate}},
		{"/operate/tokens", "Tokens", api.ScopeAdmin, "tokens", d.tokens, deskActions{"create": d.createToken, "revoke": d.revokeToken}},
		{"/operate/audit", "Audit", api.ScopeAdmin, "audit", d.audit, nil},
		{"/operate/calls", "Calls", api.ScopeRead, "calls", d.calls, nil},
	}
}

// operatorRoutes are the pages under /operate.
func (c *console) operatorRoutes() (routes []route) {
	d := desk{c}
	for _, p := range d.pages() {
		routes = append(routes, route{http.MethodGet, p.Path, p.needs, func(v *visit) (view, error) {
			return d.show(v, p, deskData{Said: v.takeOutcome()})
		}})
		if p.actions != nil {
			routes = append(routes, route{http.MethodPost, p.Path, p.needs, func(v *visit) (view, error) { return d.act(v, p) }})
		}
	}
	return routes
}

func (d desk) show(v *visit, p deskPage, data deskData) (shown view, err error) {
	if data.Page, err = p.read(v); err != nil {
		return view{}, err
	}
	shown = d.framed(v, p.template, data)
	if data.Problem != nil {
		shown.status = data.Problem.Status
	}
	return shown, nil
}

func (d desk) framed(v *visit, template string, data deskData) view {
	var section string
	for _, p := range d.pages() {
		if p.Tab != "" && v.Caller.Has(p.needs) {
			if data.Tabs = append(data.Tabs, p); strings.HasPrefix(v.URL.Path, p.Path) {
				section = p.Tab
			}
		}
	}
	if name := v.param("name"); name != "" {
		section = name + " · " + section
	}
	return view{template: "operate-" + template, Title: section, Data: data}
}

func (d desk) act(v *visit, p deskPage) (view, error) {
	action, known := p.actions[v.sent("do")]
	if !known {
		return view{}, api.Problemf(api.CodeMalformed, "this page has no action %.40q: load it again, and use one of its buttons", v.sent("do"))
	}
	outcome, err := action(v)
	problem, err := refused(err)
	switch {
	case err != nil:
		return view{}, err
	case problem != nil:
		return d.show(v, p, deskData{Problem: problem, Sent: v.PostForm})
	case outcome.ask != nil:
		return d.framed(v, "confirm", deskData{Page: outcome.ask}), nil
	case outcome.secret != "":
		return d.show(v, p, deskData{Said: outcome.said, Secret: outcome.secret})
	}
	// Escaped, 300 characters still fit in a cookie.
	v.setCookie(outcomeCookie, url.QueryEscape(fmt.Sprintf("%.300s", outcome.said)), outcomeLength)
	return redirect(cmp.Or(outcome.next, v.URL.RequestURI())), nil
}

func (v *visit) takeOutcome() string {
	cookie, err := v.Cookie(cookieName(v.Caller.HubURL, outcomeCookie))
	if err != nil {
		return ""
	}
	v.setCookie(outcomeCookie, "", 0)
	said, _ := url.QueryUnescape(cookie.Value) // what cannot be read is not said
	return said
}

// sent reads the form and never the URL, so that a crafted link cannot tick a box or skip a question.
func (v *visit) sent(name string) string { return strings.TrimSpace(v.PostForm.Get(name)) }

func (v *visit) confirmed() bool { return v.sent("confirmed") != "" }

// askFirst is the outcome of an action that cannot be undone, until it is confirmed.
func (v *visit) askFirst(verb, title, consequence string) (deskOutcome, error) {
	return deskOutcome{ask: &deskQuestion{title, consequence, verb, v.PostForm, v.URL.RequestURI()}}, nil
}

func didf(format string, args ...any) deskOutcome {
	return deskOutcome{said: fmt.Sprintf(format, args...)}
}

// deskRows is one page of a list.
type deskRows[T any] struct {
	Items []T
	// Next is the URL of the following page, or "".
	Next string
	// Query holds the list's filters.
	Query url.Values
}

func deskRowsOf[T any](v *visit, found api.Page[T]) deskRows[T] {
	return deskRows[T]{found.Items, v.nextPage(found.NextCursor), v.URL.Query()}
}
