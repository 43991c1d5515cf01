package hub_test

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/oidctest"
)

// An outcome has one word for each kind of caller: a status, "yes" for a success, or
// "nil" for a success that leaves out what the row shows. The things asked for are in a
// private namespace. "Outside" tokens are for another, and "inside" ones for that alone.
// R, P, I, A and Ad are the scopes read, publish, invoke, approve and admin. The delegate's
// skill depends on the one asked for. The OIDC subjects are an admin outside, and one who
// may publish and invoke inside. "Locked" is the anonymous caller under --require-auth,
// which changes nothing for the others.
//
// Two more callers have the scope invoke in both namespaces, and need no word. The one whose toolset holds the private
// namespace must fare as the invoker inside, and the one whose toolset does not, as the invoker outside.
const (
	//                anonymous locked bad | outside: R P I A Ad | inside: R P I A Ad | hub admin, delegate | OIDC: outside, inside
	unguarded            = "yes yes yes | yes yes yes yes yes | yes yes yes yes yes | yes yes | yes yes"
	beforeSignIn         = "yes yes 401 | yes yes yes yes yes | yes yes yes yes yes | yes 403 | yes yes"
	anyoneWithTheURL     = "yes yes 401 | yes yes yes yes yes | yes yes yes yes yes | yes yes | yes yes"
	nobody               = "403 403 401 | 403 403 403 403 403 | 403 403 403 403 403 | 403 403 | 403 403"
	public               = "yes 401 401 | yes yes yes yes yes | yes yes yes yes yes | yes 403 | yes yes"
	anyToken             = "401 401 401 | yes yes yes yes yes | yes yes yes yes yes | yes 403 | yes yes"
	seenInside           = "404 401 401 | 404 404 404 404 404 | yes yes yes yes yes | yes 403 | 404 yes"
	listedInside         = "nil 401 401 | nil nil nil nil nil | yes yes yes yes yes | yes 403 | nil yes"
	anyPublisher         = "401 401 401 | 403 yes 403 403 yes | 403 yes 403 403 yes | yes 403 | yes yes"
	publishes            = "401 401 401 | 403 403 403 403 403 | 403 yes 403 403 yes | yes 403 | 403 yes"
	publisherOf          = "401 401 401 | 403 404 403 403 404 | 403 yes 403 403 yes | yes 403 | 404 yes"
	publishersList       = "401 401 401 | 403 nil 403 403 nil | 403 yes 403 403 yes | yes 403 | nil yes"
	anyInvoker           = "401 401 401 | 403 403 yes 403 yes | 403 403 yes 403 yes | yes 403 | yes yes"
	invokes              = "401 401 401 | 403 403 404 403 404 | 403 403 yes 403 yes | yes yes | 404 yes"
	approverOf           = "401 401 401 | 403 403 403 404 404 | 403 403 403 yes yes | yes 403 | 404 403"
	approversList        = "401 401 401 | 403 403 403 nil nil | 403 403 403 yes yes | yes 403 | nil 403"
	invokerInside        = "401 401 401 | 403 403 404 403 404 | 403 403 yes 403 yes | yes 403 | 404 yes"
	invokersOwn          = "401 401 401 | 403 403 404 403 404 | 403 403 404 403 yes | yes 403 | 404 404"
	invokersList         = "401 401 401 | 403 403 nil 403 nil | 403 403 nil 403 yes | yes 403 | nil nil"
	ownersList           = "401 401 401 | nil nil nil nil nil | nil nil nil nil yes | yes 403 | nil nil"
	anyAdmin             = "401 401 401 | 403 403 403 403 yes | 403 403 403 403 yes | yes 403 | yes 403"
	administers          = "401 401 401 | 403 403 403 403 403 | 403 403 403 403 yes | yes 403 | 403 403"
	adminOf              = "401 401 401 | 403 403 403 403 404 | 403 403 403 403 yes | yes 403 | 404 403"
	adminsList           = "401 401 401 | 403 403 403 403 nil | 403 403 403 403 yes | yes 403 | nil 403"
	hubAdminOnly         = "401 401 401 | 403 403 403 403 403 | 403 403 403 403 403 | yes 403 | 403 403"
	adminAmongPublishers = "401 401 401 | 403 404 403 403 404 | 403 403 403 403 yes | yes 403 | 404 403"
	taskOwnerOrAdmin     = "401 401 401 | 404 404 404 404 404 | 404 404 404 404 yes | yes 404 | 404 404"
)

// row is one request. Words in braces stand for the world's names.
type row struct {
	// route is as the router lists it.
	route, want string
	// request is "METHOD path", if the route with its names filled in will not do.
	request, query, body string
	// shows is in each "yes", and in no other reply.
	shows string
	// needs puts back what a success uses up.
	needs func(*world)
}

// kind is a kind of caller. The console gets its session, if it can have one.
type kind struct{ name, token, session string }

func (w *world) kinds(issuer *oidctest.Issuer) []kind {
	kinds := []kind{{name: "anonymous"}, {name: "locked"}, {name: "bad token", token: "skh_unknown"}}
	add := func(name, token string) {
		kinds = append(kinds, kind{name, token, signIn(w.t, w.Hub, token, "/").session()})
	}
	for _, namespace := range []string{"other", "acme"} {
		for _, scope := range []api.Scope{api.ScopeRead, api.ScopePublish, api.ScopeInvoke, api.ScopeApprove, api.ScopeAdmin} {
			add(string(scope)+" in "+namespace, w.With(scope, namespace).Token)
		}
	}
	add("hub admin", w.Token)
	add("delegate", delegateOf(w.t, w.Hub, w.With(api.ScopeAdmin, "acme"), "acme/use_rate"))
	for _, subject := range []string{"outsider", "insider"} {
		kinds = append(kinds, kind{"OIDC " + subject, issuer.Token(subject, nil), signInAt(w.t, w.Hub, "/", consentOf(issuer, subject)).session()})
	}
	for _, toolset := range []string{"other/tools", "acme/tools"} {
		request := api.TokenRequest{Name: "confined", Scopes: []api.Scope{api.ScopeInvoke}, Namespaces: []string{"other", "acme"}, Toolset: toolset}
		add("confined to "+toolset, hubtest.Decode[api.Token](w.Post("/v1/tokens", request).Want(http.StatusCreated)).Token)
	}
	return kinds
}

func TestEveryRouteAgainstEveryKindOfCaller(t *testing.T) {
	t.Parallel()
	for name, locked := range map[string]bool{"open": false, "require-auth": true} {
		t.Run(name, func(t *testing.T) {
			issuer := oidctest.Start(t)
			w := newWorld(t, func(c *hub.Config) { c.RequireAuth = locked }, trusting(issuer, `grants: [
				{name: outside, when: {sub: outsider}, scopes: [admin], namespaces: other},
				{name: inside, when: {sub: insider}, scopes: [publish, invoke], namespaces: acme}]`))
			kinds, tried := w.kinds(issuer), map[string]bool{}
			for _, r := range slices.Concat(restRows, frontRows) {
				tried[r.route] = true
				w.try(r, kinds, locked, false)
			}
			for _, r := range consoleRows {
				tried[r.route] = true
				w.try(r, kinds, locked, true)
			}
			routes := slices.Concat(w.Replica.API.Routes(), w.Replica.API.MountedRoutes())
			assert.Empty(t, slices.DeleteFunc(slices.Clone(routes), func(route string) bool { return tried[route] }), "these routes need a row")
			assert.Subset(t, routes, slices.Collect(maps.Keys(tried)), "a row has no route")
		})
	}
}

func (w *world) try(r row, kinds []kind, locked, console bool) {
	want := strings.Fields(strings.ReplaceAll(r.want, "|", ""))
	const invokerOutside, invokerInside = 5, 10
	want = append(want, want[invokerOutside], want[invokerInside])
	require.Len(w.t, want, len(kinds), r.route)
	got, usedUp, odd := slices.Clone(want), true, ""
	for i, caller := range kinds {
		if caller.name == map[bool]string{true: "anonymous", false: "locked"}[locked] {
			continue
		}
		if usedUp && r.needs != nil {
			r.needs(w)
		}
		header := http.Header{"Accept": {"application/json, text/event-stream"}}
		if strings.HasPrefix(r.body, "--part") {
			header.Set("Content-Type", "multipart/form-data; boundary=part")
		} else if !console {
			header.Set("Content-Type", "application/json")
		}
		if console && caller.session != "" {
			header.Set("Cookie", "skillshub_session="+caller.session)
		} else if caller.token != "" {
			header.Set("Authorization", "Bearer "+caller.token)
		}
		method, path, _ := strings.Cut(cmp.Or(r.request, r.route), " ")
		reply := browse(w.t, method, w.URL+w.fill(path+r.query), w.fill(r.body), header)
		got[i] = outcomeOf(reply, w.fill(r.shows))
		if usedUp = got[i] == "yes"; !usedUp {
			assert.NotContains(w.t, reply.body, classified, "%s as %s", r.route, caller.name)
		}
		if got[i] != want[i] && odd == "" {
			odd = caller.name + " got " + reply.body[max(0, strings.Index(reply.body, "<main")):]
		}
	}
	assert.Equal(w.t, strings.Join(want, " "), strings.Join(got, " "), "%s %s: %.400s", r.route, r.request, odd)
}

func outcomeOf(reply visited, shows string) string {
	switch {
	case strings.HasPrefix(reply.location, "/signin?"):
		return "401" // in the console's manner
	case reply.status >= http.StatusBadRequest:
		return strconv.Itoa(reply.status)
	case !strings.Contains(reply.body, shows):
		return "nil"
	}
	return "yes"
}
