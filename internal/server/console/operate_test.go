package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestOperatorPagesKeepOthersWordsAsText(t *testing.T) {
	t.Parallel()
	const note = `"'></textarea></pre><img src=x onerror=f()>`
	h := startBusyHub(t, note, "acme")
	admin := operatorOf(t, h.Caller)
	var shown int
	for path, text := range h.pages("acme") {
		page := admin.get(path).says(http.StatusOK, text)
		assert.NotContains(t, page.markup, "<img src=x", path)
		assert.NotRegexp(t, `<style|style="|<script>`, page.markup, path)
		shown += min(1, strings.Count(page.text(), "<img src=x"))
	}
	assert.GreaterOrEqual(t, shown, 9)
	admin.get("/operate/approvals/"+h.parked["acme"]).says(http.StatusOK, `abc\u202edef`)

	for _, page := range []operated{
		admin.post("/operate/tokens", "do", "revoke", "id", note, "label", note).says(http.StatusOK, note),
		admin.post("/operate/hooks", "do", "add", "name", note, "source", note).says(http.StatusBadRequest, note),
		admin.post("/operate/tokens", "do", "create", "name", note, "scopes", "read").says(http.StatusOK, note),
	} {
		assert.NotContains(t, page.markup, "<img src=x", page.path)
	}
}

func TestOperatorsSeeOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	h := startBusyHub(t, "agent", "acme", "rival")
	limited := operatorOf(t, h.With(api.ScopeAdmin, "acme"))
	for path, text := range h.pages("acme") {
		assert.NotContains(t, limited.get(path).says(http.StatusOK, text).markup, "rival", path)
	}
	for path := range h.pages("rival") {
		if _, shared := h.pages("acme")[path]; !shared {
			assert.Contains(t, []int{http.StatusForbidden, http.StatusNotFound}, limited.get(path).status, path)
		}
	}
	limited.post("/operate/zombies", "do", "restore", "skill", "rival/fax_invoice").says(http.StatusForbidden, "acme/fax_invoice")
	limited.post("/operate/held", "do", "release", "skill", "rival/setup", "version", "1.0.0").confirm().says(http.StatusForbidden)

	approver := operatorOf(t, h.With(api.ScopeApprove, "acme"))
	overview := approver.get("/operate").says(http.StatusOK, "OverviewApprovalsCalls", "acme/refund")
	assert.NotRegexp(t, "rival|Zombies|Tokens", overview.markup)
	for tab := range strings.FieldsSeq("held zombies zombies/sweeps rollouts schedules hooks plugins sources sources/import tokens audit") {
		approver.get("/operate/" + tab).says(http.StatusForbidden)
	}
	approver.get("/operate/calls").says(http.StatusOK, "No call yet")
	approver.post("/operate/approvals/"+h.parked["rival"], "do", "approve").says(http.StatusNotFound)

	publisher := operatorOf(t, h.With(api.ScopePublish, "acme"))
	assert.NotRegexp(t, `value="pin"|sweeps`, publisher.get("/operate/zombies").says(http.StatusOK, "Restore").markup)
	publisher.post("/operate/zombies", "do", "pin", "skill", "acme/fax_invoice").says(http.StatusForbidden)

	stranger := &operator{t, h.URL, &http.Client{}, http.Header{}}
	for path := range h.pages("acme") {
		assert.Contains(t, stranger.get(path).path, "/signin?next=", path)
	}
}

func TestOperatorActionsComeOnlyFromTheConsolesForms(t *testing.T) {
	t.Parallel()
	h := startBusyHub(t, "agent", "acme")
	admin := operatorOf(t, h.Caller)
	before := h.Get("/v1/audit").Body

	admin.get("/operate/hooks/acme-refunds?do=delete&confirmed=yes").says(http.StatusOK, "type: approve")
	admin.post("/operate/hooks/acme-refunds?confirmed=yes", "do", "delete").says(http.StatusOK, "Delete the hook acme-refunds?")
	admin.post("/operate/tokens", "do", "dance").says(http.StatusBadRequest, `no action "dance"`)
	admin.header.Set("Sec-Fetch-Site", "cross-site")
	for path, action := range map[string]string{
		"approvals/" + h.parked["acme"]: "approve", "held": "release", "zombies": "restore", "zombies/sweeps": "sweep", "rollouts": "abort",
		"schedules/acme-rates": "run", "hooks": "add", "hooks/acme-refunds": "delete", "plugins/acme/kit": "deactivate", "tokens": "create",
		"sources/import": "import", "sources/acme/pets": "remove",
	} {
		admin.post("/operate/"+path, "do", action, "confirmed", "yes").says(http.StatusForbidden, "another site")
	}
	assert.Equal(t, string(before), string(h.Get("/v1/audit").Body))
}

func TestOperatorListsArePagedAndFiltered(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	// "a.b/" sorts before "a/", although "a" sorts before "a.b".
	for i := range 26 {
		h.Publish(hubtest.Manifest(fmt.Sprintf("a/skill_%02d", i)))
		h.Publish(hubtest.Manifest(fmt.Sprintf("a.b/skill_%02d", i)))
	}
	h.Clock.Advance(61 * hubtest.Day)
	admin := operatorOf(t, h.Caller)
	everyOnce := func(path string) {
		var seen strings.Builder
		for page := admin.get(path); ; page = page.next() {
			if seen.WriteString(page.says(http.StatusOK).text()); !operatedNext.MatchString(page.markup) {
				assert.Contains(t, page.path, "cursor=")
				break
			}
		}
		assert.Equal(t, []int{26, 26}, []int{strings.Count(seen.String(), " a/skill_"), strings.Count(seen.String(), " a.b/skill_")}, path)
	}
	everyOnce("/operate/zombies/sweeps?days=7")
	admin.post("/operate/zombies/sweeps", "do", "sweep").says(http.StatusOK, "52 marked").confirm().says(http.StatusOK, "Swept: 52 marked", "would change nothing")
	everyOnce("/operate/zombies")
	everyOnce("/operate/audit?action=publish")
	admin.get("/operate").says(http.StatusOK, "Zombies 50+")
	admin.get("/operate/zombies/sweeps?days=soon").says(http.StatusBadRequest, "give 0 to 365")
	admin.get("/operate/audit?skill=a/none").says(http.StatusOK, "No entry matches")

	h.Post("/v1/skills/a/skill_00/invoke", `{"request_id": "first", "params": {"text": "hello"}}`).Want(http.StatusOK)
	h.Post("/v1/skills/a/skill_01/invoke", `{"request_id": "second", "params": {"text": "hello"}}`).Want(http.StatusOK)
	assert.NotContains(t, admin.get("/operate/calls?request_id=second").says(http.StatusOK, "a/skill_01").text(), "a/skill_00")
	admin.get("/operate/calls?skill=a/skill_02").says(http.StatusOK, "No call matches")
}
