package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/service/auth"
)

const (
	sessionCookie, attemptCookie = "skillshub_session", "skillshub_signin"
	attemptLength                = 10 * time.Minute
	callbackPath                 = "/signin/callback"
	// maxNext, once percent-encoded, still fits in a cookie.
	maxNext = 1200
)

func (c *console) signInRoutes() []route {
	return []route{
		{http.MethodGet, "/signin", nothing, func(v *visit) (view, error) { return c.signInPage(v, nil) }},
		{http.MethodPost, "/signin", nothing, c.signInWithToken},
		{http.MethodGet, "/signin/sso", nothing, c.leaveForProvider},
		{http.MethodGet, callbackPath, nothing, c.returnFromProvider},
		{http.MethodPost, "/signout", nothing, signOut},
	}
}

// identify takes a session that has ended for none. The REST routes never read
// the cookie, so another site cannot ride on it there.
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

// cookieName keeps a sibling domain from planting the cookie, where the browser can promise that.
func cookieName(hubURL, name string) string {
	if strings.HasPrefix(hubURL, "https:") {
		return "__Host-" + name
	}
	return name
}

// setCookie with no value removes the cookie.
func (v *visit) setCookie(name, value string, length time.Duration) {
	if value == "" {
		length = -time.Second
	}
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // it is Secure whenever the hub is reached over TLS
		Name: cookieName(v.Caller.HubURL, name), Value: value, Path: "/", MaxAge: int(length.Seconds()),
		HttpOnly: true, Secure: strings.HasPrefix(v.Caller.HubURL, "https:"), SameSite: http.SameSiteLaxMode,
	})
}

// local keeps a sign-in from ending on another site. Browsers read "\" as "/", and drop tabs.
func local(next string) string {
	if len(next) > maxNext || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, func(c rune) bool { return c == '\\' || c <= ' ' }) {
		return "/"
	}
	return next
}

func (c *console) signInPage(v *visit, err error) (view, error) {
	problem, err := refused(err)
	shown := view{template: "signin", Title: "Sign in", Data: struct {
		Next    string
		SSO     bool
		Problem *api.Problem
	}{local(v.field("next")), c.Auth.SSO.SignsIn(), problem}}
	if problem != nil {
		shown.status = problem.Status
	}
	return shown, err
}

func (c *console) signInWithToken(v *visit) (view, error) {
	secret := strings.TrimSpace(v.PostForm.Get("token"))
	caller, err := c.Auth.Authenticate(secret)
	if auth.FromProvider(caller.ID) && caller.Delegation == nil {
		// A session would outlast it by hours.
		err = api.Problemf(api.CodeUnauthorized, "a provider's bearer token is for the API: use single sign-on, or a token of the hub's")
	}
	return c.enter(v, caller, err)
}

func (c *console) enter(v *visit, caller access.Caller, err error) (view, error) {
	var session string
	if err == nil {
		session, err = c.Auth.OpenSession(caller)
	}
	if err != nil {
		return c.signInPage(v, err)
	}
	v.setCookie(sessionCookie, session, auth.SessionLength)
	return redirect(local(v.field("next"))), nil
}

func (c *console) leaveForProvider(v *visit) (view, error) {
	there, attempt, err := c.Auth.SSO.Begin(v.Caller.HubURL + callbackPath)
	if err != nil {
		return view{}, err
	}
	kept := url.Values{"state": {attempt.State}, "nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}, "next": {local(v.field("next"))}}
	v.setCookie(attemptCookie, kept.Encode(), attemptLength)
	return redirect(there), nil
}

func (c *console) returnFromProvider(v *visit) (view, error) {
	var kept url.Values
	if cookie, err := v.Cookie(cookieName(v.Caller.HubURL, attemptCookie)); err == nil {
		kept, _ = url.ParseQuery(cookie.Value) // what cannot be read fails the check of the state
	}
	v.setCookie(attemptCookie, "", 0)
	v.Form.Set("next", kept.Get("next"))
	// Without the state, any link could put its words on the sign-in page.
	if v.field("error") != "" && v.field("state") != "" && v.field("state") == kept.Get("state") {
		return c.signInPage(v, api.Problemf(api.CodeUnauthorized, "the provider said: %.300s", cmp.Or(v.field("error_description"), v.field("error"))))
	}
	attempt := auth.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	caller, err := c.Auth.SSO.Finish(v.Context(), v.Caller.HubURL+callbackPath, attempt, v.field("state"), v.field("code"))
	return c.enter(v, caller, err)
}

func signOut(v *visit) (view, error) {
	v.setCookie(sessionCookie, "", 0)
	return redirect("/"), nil
}
