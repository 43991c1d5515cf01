package console_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/service/auth"
	"skillshub/internal/testkit/hubtest"
)

var hiddenField = regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)">`)

// form returns the hidden fields of the page's main part, with more names and values.
func (p shownPage) form(pairs ...string) url.Values {
	_, main, _ := strings.Cut(p.html, "<main")
	form := url.Values{}
	for _, field := range hiddenField.FindAllStringSubmatch(main, -1) {
		form.Set(html.UnescapeString(field[1]), html.UnescapeString(field[2]))
	}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return form
}

func TestAFormActsOnceAcrossReplicas(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("team/echo").With("idempotent", true))
	const path = "/skills/team/echo/try"
	r, replicas := newReader(t, h.Caller), []string{h.URL, h.Join().URL}
	form, before := r.get(path, http.StatusOK).form("p.text", "typed with care"), len(h.Endpoint.Calls())

	statuses := make(chan string)
	for i := range 6 {
		go func() {
			reply, err := r.client.PostForm(replicas[i%2]+path, form) //nolint:noctx // the hub answers, or the test's end closes it
			if err != nil {
				statuses <- err.Error()
				return
			}
			_ = reply.Body.Close()
			statuses <- fmt.Sprint(reply.StatusCode)
		}()
	}
	seen := map[string]int{}
	for range 6 {
		seen[<-statuses]++
	}
	assert.Equal(t, map[string]int{"200": 1, "409": 5}, seen)
	assert.Regexp(t, "nothing more was done.*typed with care", r.post(path, form, http.StatusConflict).text)
	require.Len(t, h.Endpoint.Calls(), before+1)

	r.post(path, r.get(path, http.StatusOK).form("p.text", "typed with care"), http.StatusOK)
	assert.Len(t, h.Endpoint.Calls(), before+2, "a fresh form acts")
}

func TestARefusedFormKeepsItsText(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	r := newReader(t, h.Caller)
	form := r.get("/toolsets", http.StatusOK).form("do", "create", "namespace", "team", "name", "kit", "skills", "not a skill!")
	for range 2 {
		assert.Contains(t, r.post("/toolsets", form, http.StatusUnprocessableEntity).text, "not a skill!")
	}
	assert.Contains(t, newReader(t, h.With(api.ScopeRead)).post("/toolsets", form, http.StatusForbidden).text, "not a skill!")
	assert.Contains(t, r.post("/toolsets/team/gone", r.get("/publish", http.StatusOK).form("do", "save", "skills", "team/long_list"),
		http.StatusNotFound).text, "team/long_list")

	form = r.get("/publish", http.StatusOK).form("action", "publish", "endpoint", h.Endpoint.URL,
		"source", string(hubtest.Manifest("team/echo").JSON()))
	h.Clock.Advance(auth.SessionLength)
	kept := r.post("/publish", form, http.StatusUnauthorized)
	assert.Contains(t, kept.text, "You have been signed out")
	r.post("/signin", url.Values{"token": {h.Token}}, http.StatusOK)
	assert.Contains(t, r.post("/publish", kept.form(), http.StatusOK).text, "published team/echo@1.0.0")
}

func TestAMistypedAddressGivesABrowserAPage(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	r := newReader(t, h.Anonymous())
	r.header.Set("Accept", "text/html,*/*;q=0.8")
	for _, path := range []string{"/skils", "/skills/team", "/operate/hoks"} {
		assert.Contains(t, r.get(path, http.StatusNotFound).text, "there is no page at")
		h.Get(path).Refused(api.CodeNotFound)
	}
	assert.Contains(t, r.get("/?q=rates&kind=script", http.StatusOK).html, `href="/signin?next=%2f%3fq%3drates%26kind%3dscript"`)
}

func TestTryKeepsItsTextWhenTheSkillIsRetiredMeanwhile(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("team/echo"))
	const path = "/skills/team/echo/try"
	r := newReader(t, h.Caller)
	form := r.get(path, http.StatusOK).form("p.text", "typed with care")
	h.Put("/v1/skills/team/echo/state", `{"state": "retired"}`).Want(http.StatusOK)
	assert.Regexp(t, "can no longer be called.*typed with care", r.post(path, form, http.StatusConflict).text)
}

func TestAnOperatorsFormsActOnce(t *testing.T) {
	t.Parallel()
	h := startBusyHub(t, "text", "acme")
	r := newReader(t, h.Caller)
	for path, fields := range map[string][]string{
		"/operate/tokens":               {"do", "create", "name", "twice", "scopes", "read", "cascade", ""},
		"/operate/schedules/acme-rates": {"do", "run", "confirmed", "yes"},
		"/operate/zombies/sweeps":       {"do", "sweep", "confirmed", "yes"},
	} {
		form := r.get(path, http.StatusOK).form(fields...)
		r.post(path, form, http.StatusOK)
		assert.Contains(t, r.post(path, form, http.StatusConflict).text, "nothing more was done", path)
	}
	assert.Equal(t, 1, strings.Count(string(h.Get("/v1/tokens").Body), `"twice"`))
}
