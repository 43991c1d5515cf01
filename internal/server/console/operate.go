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
	// flashCookie carries an action's message across the redirect, so that a reload does not repeat the
	// action.
	flashCookie   = "skillshub_outcome"
	flashLifetime = time.Minute
)

// operator serves the pages under /operate.
type operator struct{ *console }

// operatorPage is one page, whose forms post to its own URL and name an action in the field "do".
type operatorPage struct {
	Path string
	// Tab is empty for a sub-page, which has no tab of its own.
	Tab      string
	needs    api.Scope
	template string
	read     func(*visit) (any, error)
	actions  actions
}

type actions map[string]func(*visit) (actionResult, error)

// actionResult is what an action did or, if confirm is set, the question to ask before it runs.
type actionResult struct {
	message string
	// next is where to redirect. The default is the page that was posted to.
	next string
	// secret is shown in the direct reply, so that it is never stored in a cookie or sent again.
	secret string
	// outcome is shown in the direct reply too, under the form as it was posted.
	outcome any
	confirm *confirmation
}

// confirmation holds a form's fields, to be posted again once the user confirms.
type confirmation struct {
	Title, Consequence, Verb string
	Fields                   url.Values
	Back                     string
}

// operatorData is what the pages' templates see.
type operatorData struct {
	Tabs    []operatorPage
	Page    any
	Message string
	// Secret is the secret of a token that was just created.
	Secret  string
	Problem *api.Problem
	// Posted holds the values of a form that was rejected or has an Outcome, so that nothing typed is lost.
	Posted  url.Values
	Outcome any
}

// Chose reports whether the rejected form had this value selected in a field.
func (d operatorData) Chose(field string, value any) bool {
	return slices.Contains(d.Posted[field], fmt.Sprint(value))
}

func (o operator) pages() []operatorPage {
	return []operatorPage{
		{"/operate", "Overview", api.ScopeRead, "overview", o.overview, nil},
		{"/operate/approvals", "Approvals", api.ScopeApprove, "approvals", o.approvals, nil},
		{"/operate/approvals/{id}", "", api.ScopeApprove, "approval", o.approval,
			actions{api.DecisionApprove: o.decide, api.DecisionReject: o.decide}},
		{"/operate/held", "Held", api.ScopeAdmin, "held", o.held, actions{"release": o.release}},
		{"/operate/zombies", "Zombies", api.ScopePublish, "zombies", o.zombies,
			actions{"restore": o.restore, "pin": o.pin, "unpin": o.pin}},
		{"/operate/zombies/sweeps", "", api.ScopeAdmin, "sweeps", o.sweeps, actions{"sweep": o.sweep}},
		{"/operate/rollouts", "Rollouts", api.ScopePublish, "rollouts", o.rollouts,
			actions{"share": o.share, "promote": o.promote, "abort": o.abort}},
		{"/operate/schedules", "Schedules", api.ScopeInvoke, "schedules", o.schedules, nil},
		{"/operate/schedules/{name}", "", api.ScopeInvoke, "schedule", o.schedule,
			actions{"pause": o.pause, "resume": o.pause, "run": o.runNow}},
		{"/operate/hooks", "Hooks", api.ScopeAdmin, "hooks", o.hooks, actions{"add": o.addHook}},
		{"/operate/hooks/{name}", "", api.ScopeAdmin, "hook", o.hook, actions{"save": o.editHook, "delete": o.deleteHook}},
		{"/operate/plugins", "Plugins", api.ScopePublish, "plugins", o.plugins, nil},
		{"/operate/plugins/{namespace}/{name}", "", api.ScopePublish, "plugin", o.plugin,
			actions{"activate": o.activate, "deactivate": o.deactivate}},
		{"/operate/sources", "Sources", api.ScopePublish, "sources", o.sources, nil},
		{"/operate/sources/import", "", api.ScopePublish, "import", importForm,
			actions{"preview": o.importSource, "import": o.importSource}},
		{"/operate/sources/{namespace}/{name}", "", api.ScopePublish, "source", o.source,
			actions{"sync": o.syncNow, "remove": o.removeSource}},
		{searchesPath, "Searches", api.ScopeAdmin, "searches", o.searches, actions{"erase": o.eraseSearches}},
		{"/operate/tokens", "Tokens", api.ScopeAdmin, "tokens", o.tokens, actions{"create": o.createToken, "revoke": o.revokeToken}},
		{"/operate/audit", "Audit", api.ScopeAdmin, "audit", o.audit, nil},
		{"/operate/calls", "Calls", api.ScopeRead, "calls", o.calls, nil},
	}
}

// operatorRoutes are the pages under /operate.
func (c *console) operatorRoutes() (routes []route) {
	o := operator{c}
	for _, p := range o.pages() {
		routes = append(routes, o.routesOf(p, p.needs)...)
	}
	return routes
}

func (o operator) routesOf(p operatorPage, toAct api.Scope) []route {
	routes := []route{{http.MethodGet, p.Path, p.needs, func(v *visit) (view, error) {
		message := v.takeFlash()
		if message != "" {
			// Another replica may have made the change that the message reports.
			if err := o.Catalog.Sync(v.Context()); err != nil {
				return view{}, err
			}
		}
		return o.show(v, p, operatorData{Message: message})
	}}}
	if p.actions != nil {
		routes = append(routes, route{http.MethodPost, p.Path, toAct, func(v *visit) (view, error) { return o.runAction(v, p) }})
	}
	return routes
}

func (o operator) show(v *visit, p operatorPage, data operatorData) (shown view, err error) {
	if data.Page, err = p.read(v); err != nil {
		return view{}, err
	}
	shown = o.withTabs(v, p.template, data)
	shown.status = statusOfProblem(data.Problem)
	return shown, nil
}

func (o operator) withTabs(v *visit, template string, data operatorData) view {
	var section string
	for _, p := range o.pages() {
		if p.Tab != "" && v.Caller.Has(p.needs) && (p.Path != searchesPath || v.Caller.RequireHubAdmin() == nil) {
			if data.Tabs = append(data.Tabs, p); strings.HasPrefix(v.URL.Path, p.Path) {
				section = p.Tab
			}
		}
	}
	if strings.HasPrefix(v.URL.Path, toolsetsPath) {
		section, data.Tabs = "Toolsets", nil
	}
	if name := v.param("name"); name != "" {
		section = name + " · " + section
	}
	return view{template: "operate-" + template, Title: section, Data: data}
}

func (o operator) runAction(v *visit, p operatorPage) (view, error) {
	action, known := p.actions[v.posted("do")]
	if !known {
		return view{}, api.Problemf(api.CodeMalformed, "this page has no action %.40q: load it again, and use one of its buttons",
			v.posted("do"))
	}
	if v.posted("cancelled") != "" {
		return o.show(v, p, operatorData{Posted: v.PostForm})
	}
	result, err := action(v)
	problem, err := splitProblem(err)
	switch {
	case err != nil:
		return view{}, err
	case problem != nil:
		return o.show(v, p, operatorData{Problem: problem, Posted: v.PostForm})
	case result.confirm != nil:
		return o.withTabs(v, "confirm", operatorData{Page: result.confirm}), nil
	case result.outcome != nil:
		return o.show(v, p, operatorData{Outcome: result.outcome, Posted: v.PostForm})
	case result.secret != "":
		return o.show(v, p, operatorData{Message: result.message, Secret: result.secret})
	}
	// Escaped, 300 characters still fit in a cookie.
	v.setCookie(flashCookie, url.QueryEscape(fmt.Sprintf("%.300s", result.message)), flashLifetime)
	return redirect(cmp.Or(result.next, v.URL.RequestURI())), nil
}

func (v *visit) takeFlash() string {
	cookie, err := v.Cookie(cookieName(v.Caller.HubURL, flashCookie))
	if err != nil {
		return ""
	}
	v.setCookie(flashCookie, "", 0)
	message, _ := url.QueryUnescape(cookie.Value) // a damaged cookie shows no message
	return message
}

// posted reads the POST body and never the URL, so that a crafted link cannot tick a box or skip a
// confirmation.
func (v *visit) posted(name string) string { return strings.TrimSpace(v.PostForm.Get(name)) }

func (v *visit) confirmed() bool { return v.posted("confirmed") != "" }

// askToConfirm shows a confirmation page for an action that cannot be undone.
func (v *visit) askToConfirm(verb, title, consequence string) (actionResult, error) {
	return actionResult{confirm: &confirmation{title, consequence, verb, v.PostForm, v.URL.RequestURI()}}, nil
}

func resultf(format string, args ...any) actionResult {
	return actionResult{message: fmt.Sprintf(format, args...)}
}

// listPage is one page of a list.
type listPage[T any] struct {
	Items []T
	// Next is the URL of the following page, or "".
	Next string
	// Query holds the list's filters.
	Query url.Values
}

func listPageOf[T any](v *visit, found api.Page[T]) listPage[T] {
	return listPage[T]{found.Items, v.nextPage(found.NextCursor), v.URL.Query()}
}
