package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/server/front"
	"skillshub/internal/service/auth"
)

const (
	sessionCookie, attemptCookie = "skillshub_session", "skillshub_signin"
	attemptLifetime              = 10 * time.Minute
	callbackPath                 = "/signin/callback"
	// maxNext, once percent-encoded, still fits in a cookie.
	maxNext = 1200
)

func (c *console) signInRoutes() []route {
	return []route{
		{http.MethodGet, "/signin", noAuth, func(v *visit) (view, error) { return c.signInPage(v, nil) }},
		{http.MethodPost, "/signin", noAuth, c.signInWithToken},
		{http.MethodGet, "/signin/sso", noAuth, c.beginSSO},
		{http.MethodGet, callbackPath, noAuth, c.finishSSO},
		{http.MethodPost, "/signout", noAuth, c.signOut},
	}
}

// identify treats an expired session as anonymous. The REST routes never read the cookie, so they are not
// exposed to CSRF.
func (c *console) identify(r *http.Request, hubURL string) (access.Caller, error) {
	cookie, absent := r.Cookie(cookieName(hubURL, sessionCookie))
	if absent != nil {
		return access.Caller{}, nil //nolint:nilerr // nobody has signed in
	}
	caller, err := c.Auth.Resume(cookie.Value)
	if api.CodeOf(err) == api.CodeUnauthorized {
		return access.Caller{}, nil
	}
	return caller, err
}

// cookieName adds the __Host- prefix over HTTPS, so that a sibling domain cannot set the cookie. Browsers
// allow that only for the path "/", which would send a session to the other sites of a host that the hub shares.
func cookieName(hubURL, name string) string {
	switch {
	case !strings.HasPrefix(hubURL, "https:"):
		return name
	case front.PathPrefix(hubURL) != "":
		return "__Secure-" + name
	}
	return "__Host-" + name
}

// setCookie with no value removes the cookie.
func (v *visit) setCookie(name, value string, length time.Duration) {
	if value == "" {
		length = -time.Second
	}
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // it is Secure whenever the hub is reached over TLS
		Name: cookieName(v.Caller.HubURL, name), Value: value, Path: cmp.Or(front.PathPrefix(v.Caller.HubURL), "/"), MaxAge: int(length.Seconds()),
		HttpOnly: true, Secure: strings.HasPrefix(v.Caller.HubURL, "https:"), SameSite: http.SameSiteLaxMode,
	})
}

// safeNext prevents an open redirect: it allows only a path on this hub. Browsers read "\" as "/", and
// drop tabs.
func safeNext(next string) string {
	isPath := strings.HasPrefix(next, "/") && !strings.HasPrefix(next, "//")
	if !isPath || len(next) > maxNext || strings.ContainsFunc(next, func(c rune) bool { return c == '\\' || c <= ' ' }) {
		return "/"
	}
	return next
}

func (c *console) signInPage(v *visit, err error) (view, error) {
	problem, err := splitProblem(err)
	return view{template: "signin", Title: "Sign in", status: statusOfProblem(problem), Data: struct {
		Next    string
		SSO     bool
		Problem *api.Problem
	}{safeNext(v.field("next")), c.Auth.SSO.SignsIn(), problem}}, err
}

func (c *console) signInWithToken(v *visit) (view, error) {
	secret := strings.TrimSpace(v.PostForm.Get("token"))
	caller, err := c.Auth.Authenticate(secret)
	if auth.FromProvider(caller.ID) && caller.Delegation == nil {
		// A session would outlive the provider's token by hours.
		err = api.Problemf(api.CodeUnauthorized, "a provider's bearer token is for the API: use single sign-on, or a token of the hub's")
	}
	return c.startSession(v, caller, err)
}

func (c *console) startSession(v *visit, caller access.Caller, err error) (view, error) {
	var session string
	if err == nil {
		session, err = c.Auth.OpenSession(caller)
	}
	if err != nil {
		return c.signInPage(v, err)
	}
	v.setCookie(sessionCookie, session, auth.SessionLength)
	return redirect(safeNext(v.field("next"))), nil
}

func (c *console) beginSSO(v *visit) (view, error) {
	there, attempt, err := c.Auth.SSO.Begin(v.Caller.HubURL + callbackPath)
	if err != nil {
		return view{}, err
	}
	next := safeNext(v.field("next"))
	kept := url.Values{"state": {attempt.State}, "nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}, "next": {next}}
	v.setCookie(attemptCookie, kept.Encode(), attemptLifetime)
	return redirect(there), nil
}

func (c *console) finishSSO(v *visit) (view, error) {
	var kept url.Values
	if cookie, err := v.Cookie(cookieName(v.Caller.HubURL, attemptCookie)); err == nil {
		kept, _ = url.ParseQuery(cookie.Value) // a damaged cookie fails the state check
	}
	v.setCookie(attemptCookie, "", 0)
	v.Form.Set("next", kept.Get("next"))
	// Check the state, or any link could put its own text on the sign-in page.
	if v.field("error") != "" && v.field("state") != "" && v.field("state") == kept.Get("state") {
		reason := cmp.Or(v.field("error_description"), v.field("error"))
		return c.signInPage(v, api.Problemf(api.CodeUnauthorized, "the provider said: %.300s", reason))
	}
	attempt := auth.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	caller, err := c.Auth.SSO.Finish(v.Context(), v.Caller.HubURL+callbackPath, attempt, v.field("state"), v.field("code"))
	return c.startSession(v, caller, err)
}

// signOut keeps the cookie if the session cannot be ended, so that its owner can try again.
func (c *console) signOut(v *visit) (view, error) {
	if cookie, err := v.Cookie(cookieName(v.Caller.HubURL, sessionCookie)); err == nil {
		if err := c.Auth.EndSession(v.Context(), cookie.Value); err != nil {
			return view{}, err
		}
	}
	v.setCookie(sessionCookie, "", 0)
	return redirect("/"), nil
}
