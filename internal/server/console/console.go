// Package console is the web console: server-rendered pages, with embedded templates and assets. Every
// page works without JavaScript, and loads nothing from another host.
//
// It holds no rules of its own. A page calls the same services as the REST routes, as the same caller, so
// it can neither show nor do more than they would.
package console

import (
	"cmp"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/server/front"
)

// contentSecurityPolicy allows only the console's own files, in case a publisher's markup ever escapes
// sanitizing.
const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options holds the services, and the console's own settings.
type Options struct {
	front.Services
	Logger *slog.Logger
	Now    func() time.Time

	// RequireAuth makes every page but the sign-in need a session.
	RequireAuth bool
	// PathPrefix is the path below which a proxy serves the hub, or empty.
	PathPrefix string
}

type console struct {
	Options
	origins *http.CrossOriginProtection
}

// route is one page, or one form's action.
type route struct {
	method, pattern string
	// needs is "" for a page that anyone may read. The service makes the full check.
	needs  api.Scope
	handle func(*visit) (view, error)
}

// noAuth marks the sign-in routes, which stay open even under --require-auth.
const noAuth api.Scope = "nothing"

// Mounts returns one mount for each path of the console.
func Mounts(options Options) []front.Mount {
	c := &console{Options: options, origins: http.NewCrossOriginProtection()}
	byPattern := map[string]map[string]route{}
	for _, next := range c.routes() {
		if byPattern[next.pattern] == nil {
			byPattern[next.pattern] = map[string]route{}
		}
		byPattern[next.pattern][next.method] = next
	}
	mounts := []front.Mount{
		{Patterns: []string{"/assets/{name}"}, ChecksAuth: true, WaitForRateLimit: true, Serve: serveAsset},
		{UnmatchedPages: true, ChecksAuth: true, Identify: c.identify, WriteError: c.writeError, Serve: c.serveUnmatched},
	}
	for pattern, methods := range byPattern {
		var listed []string
		for method := range methods {
			listed = append(listed, method+" "+pattern)
		}
		mounts = append(mounts, front.Mount{
			Patterns: []string{pattern}, Routes: listed, ChecksAuth: true,
			Identify: c.identify, WriteError: c.writeError, Serve: c.serve(methods),
		})
	}
	return mounts
}

func (c *console) routes() []route {
	return slices.Concat(c.signInRoutes(), c.publicRoutes(), c.ownerRoutes(), c.toolsetRoutes(), c.operatorRoutes())
}

func (c *console) serve(methods map[string]route) func(http.ResponseWriter, *http.Request, access.Caller) error {
	return func(w http.ResponseWriter, r *http.Request, caller access.Caller) error {
		v := &visit{Request: r, w: w, Caller: caller}
		shown, err := c.handle(v, methods)
		if problem, _ := splitProblem(err); err != nil && v.formID != "" {
			shown, err = c.refusedForm(v, err), nil
		} else if problem != nil {
			shown, err = v.problemView(problem), nil
		}
		if err != nil {
			return err
		}
		return c.send(v, shown)
	}
}

func (c *console) handle(v *visit, methods map[string]route) (view, error) {
	route, found := methods[v.Method]
	switch {
	case !found:
		v.w.Header().Set("Allow", strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
		return view{}, api.Problemf(api.CodeMethodNotAllowed, "this page does not take %.20q", v.Method)
	case c.origins.Check(v.Request) != nil:
		return view{}, api.Problemf(api.CodeForbidden, "another site sent this form, so nothing was done")
	}
	// The form is read first, so that a visitor whose session has ended gets its text back.
	unreadable := v.readForm()
	var denied error
	if route.needs != noAuth && (route.needs != "" || c.RequireAuth) {
		denied = v.Caller.Require(cmp.Or(route.needs, api.ScopeRead))
	}
	if err := cmp.Or(denied, unreadable); err != nil {
		return view{}, err
	}
	if v.formID != "" && route.needs != noAuth {
		return c.actOnce(v, route.handle)
	}
	return route.handle(v)
}

func (c *console) serveUnmatched(w http.ResponseWriter, r *http.Request, caller access.Caller) error {
	problem := api.Problemf(api.CodeNotFound, "there is no page at %.200q: check the address", r.URL.Path)
	return c.send(&visit{Request: r, w: w, Caller: caller}, problemPage(problem))
}
