package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestSearchShowsCopiesAndSaysWhyNot(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for _, ref := range []string{"a/rate", "b/rate", "a/zebra"} {
		h.Publish(hubtest.Manifest(ref))
	}
	admin := operatorOf(t, h.Caller)
	admin.get("/?q=rate").says(http.StatusOK, "1 skill,", "Also as b/rate")
	admin.get("/?q=rate&collapse=false").says(http.StatusOK, "2 skills,")
	admin.get("/?q=rate&why=a/zebra").says(http.StatusOK, "a/zebra matches nothing", "Not found")
	admin.get("/?q=rate&why=b/rate").says(http.StatusOK, "Tick “Each copy” to see both.")
	admin.get("/?q=rate&why=zebra").says(http.StatusOK, "1 skill,", "write namespace/name")
	filtered := admin.get("/?q=rate&namespace=a&why=b/rate").says(http.StatusOK, "removed by the filter on namespace")
	assert.Contains(t, filtered.markup, `<input type="hidden" name="namespace" value="a">`)
}

func TestACallFromASearchTeachesUntilItIsForgotten(t *testing.T) {
	h := calltest.Start(t)
	h.Publish(calltest.Idempotent("acme/get_rate"))
	admin := operatorOf(t, h.Caller)
	const words, page = `rate"<b>&holiday`, "/skills/acme/get_rate"
	escaped := url.QueryEscape(words)
	assert.Contains(t, strings.ToLower(admin.get("/?q="+escaped).markup), strings.ToLower(page+"?found_by="+escaped))
	assert.Contains(t, admin.get(page+"?found_by="+escaped).markup, page+"/try?found_by="+escaped)
	assert.NotContains(t, admin.get(page+"/try?found_by="+escaped).says(http.StatusOK, words).markup, "<b>")

	lifted := func() bool { return strings.Contains(admin.get("/?q=holiday+rate").text(), "lifted by use") }
	admin.post(page+"/try", "as", "json", "params", `{"text": "hi"}`, "found_by", "holiday rate").says(http.StatusOK, "from acme/get_rate@")
	hubtest.Eventually(t, "the call is learned", lifted)

	assert.NotContains(t, operatorOf(t, h.With(api.ScopeInvoke)).get(page).markup, "/forget")
	admin.get(page).says(http.StatusOK, "Forget them")
	admin.post(page+"/forget").says(http.StatusOK, "is erased")
	hubtest.Eventually(t, "the call is forgotten", func() bool { return !lifted() })
}

func TestSearchesThatLedToNothingAreListedAndErased(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t, func(config *hub.Config) { config.Learning.LogSearches = true })
	const words, page = "<img src=x> unicorn", "/operate/searches"
	h.Anonymous().Find(words)
	admin := operatorOf(t, h.Caller)
	hubtest.Eventually(t, "the search is listed", func() bool { return strings.Contains(admin.get(page).text(), words) })
	assert.NotContains(t, admin.get(page).markup, "<img src=x")
	assert.NotContains(t, operatorOf(t, h.With(api.ScopeAdmin, "acme")).get("/operate").markup, page)
	admin.post(page, "do", "erase").confirm().says(http.StatusOK, "is erased", "No search has led to nothing")
}
