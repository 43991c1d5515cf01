package console_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

const ownerPath = "/skills/acme/rate/owner"

var (
	mainPart  = regexp.MustCompile(`(?s)<main.*`)
	seenField = regexp.MustCompile(`name="seen" value="(\w+)"`)
)

// press sends a form of the owner's page.
func (p operated) press(do string, pairs ...string) operated {
	return p.by.post(ownerPath, append(pairs, "do", do, "seen", seenField.FindStringSubmatch(p.markup)[1])...)
}

// hiddenPairs returns the names and values that a page's form would send.
func hiddenPairs(markup string) (pairs []string) {
	for _, field := range hiddenField.FindAllStringSubmatch(mainPart.FindString(markup), -1) {
		pairs = append(pairs, field[1], field[2])
	}
	return pairs
}

func TestAnOwnerRetiresASkillWithOnlyTheConsole(t *testing.T) {
	h := calltest.Start(t)
	h.PublishVersions("acme/rate", "1.0.0", "1.1.0")
	h.Publish(hubtest.Manifest("acme/next"))
	h.Publish(hubtest.Manifest("shop/cart").Needs("acme/rate@^1"))
	token := hubtest.Decode[api.Token](h.Post("/v1/tokens", `{"name": "billing", "scopes": ["invoke"]}`)).Token
	call := func() *hubtest.Reply {
		return h.As(token).Post("/v1/skills/acme/rate/invoke?version=1.0.0", `{"params": {"text": "hi"}}`)
	}
	call().Want(http.StatusOK)

	owner := operatorOf(t, h.With(api.ScopePublish, "acme"))
	assert.Contains(t, owner.get("/skills/acme/rate").markup, ownerPath)
	assert.NotContains(t, operatorOf(t, h.As(token)).get("/skills/acme/rate").markup, ownerPath)
	first := owner.get(ownerPath).says(http.StatusOK, "billing")
	assert.Regexp(t, `billing\s*1\.0\.0\s*1\b`, first.text())

	typo := first.press("deprecate", "reason", "typed with care", "successor", "acme/nxt")
	assert.Contains(t, typo.says(http.StatusUnprocessableEntity, "publish the successor").markup, "typed with care")
	asked := first.press("deprecate", "reason", "slow", "successor", "acme/next")
	asked.says(http.StatusOK, "caller billing: 1 call to 1.0.0", "dependent shop/cart")
	cancelled := owner.post(ownerPath, append(hiddenPairs(asked.markup), "cancelled", "yes")...).says(http.StatusOK, "It is active")
	assert.Regexp(t, `(?s)value="slow".*value="acme/next"`, cancelled.markup)
	now := asked.confirm().says(http.StatusOK, "acme/rate is deprecated.")

	const warning = "acme/rate is deprecated (slow): use acme/next"
	assert.Contains(t, string(call().Want(http.StatusOK).Body), warning)
	assert.Contains(t, string(calltest.UseTool(h, "acme__rate", `{"text": "hi"}`)), "Warning: "+warning)

	first.press("retire").says(http.StatusConflict, "has changed since")
	asked = now.press("yank", "version", "1.0.0").says(http.StatusOK, "caller billing")
	assert.NotContains(t, asked.text(), "shop/cart", "its range picks 1.1.0")
	asked.confirm().says(http.StatusOK, "acme/rate@1.0.0 is yanked.")
	asked = now.press("retire").says(http.StatusOK, "caller billing", "dependent shop/cart")
	asked.confirm().says(http.StatusOK, "acme/rate is retired.", "Restore")
	call().Want(http.StatusGone)
}

func TestRestoringADeprecatedZombieKeepsTheDeprecation(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("acme/rate"))
	h.Put("/v1/skills/acme/rate/state", `{"state": "deprecated", "reason": "slow"}`).Want(http.StatusOK)
	since := h.Skill("acme/rate").DeprecatedAt
	h.Clock.Advance(61 * 24 * time.Hour)
	require.Len(t, h.Sweep(nil), 1)

	admin := operatorOf(t, h.Caller)
	asked := admin.get(ownerPath).press("restore")
	asked.confirm().says(http.StatusOK, "acme/rate is deprecated.", "slow")
	assert.Equal(t, since, h.Skill("acme/rate").DeprecatedAt)

	seen := seenField.FindStringSubmatch(admin.get(ownerPath).markup)[1]
	admin.post(ownerPath, "seen", seen, "do", "contact", "contact", "<b>#rates").says(http.StatusOK, "Contact: <b>#rates")
	stale := admin.post(ownerPath, "seen", seen, "do", "contact", "description", "Money.").says(http.StatusConflict, "Contact: <b>#rates")
	assert.Contains(t, stale.markup, "Money.")
}

func TestRetireAsksAgainIfOthersAreAffected(t *testing.T) {
	h := calltest.Start(t)
	h.Publish(hubtest.Manifest("acme/rate"))
	asked := operatorOf(t, h.Caller).get(ownerPath).press("retire", "reason", "slow").says(http.StatusOK, "Nothing that the hub knows of")
	h.Put("/v1/namespaces/acme/toolsets/late", `{"skills": ["acme/rate"]}`).Want(http.StatusOK)
	asked = asked.confirm().says(http.StatusOK, "Who is affected has changed", "toolset acme/late")
	h.InvokeAs("acme/rate", "ann").Want(http.StatusOK)
	asked = asked.confirm().says(http.StatusOK, "Who is affected has changed", ": 1 call")

	h.InvokeAs("acme/rate", "ann").Want(http.StatusOK)
	asked.confirm().says(http.StatusOK, "acme/rate is retired.", "Reason: slow")
}

func TestALongReasonOutlivesTheSession(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("acme/rate"))
	admin, reason := operatorOf(t, h.Caller), strings.Repeat("旧", 1000)
	shown := admin.get(ownerPath)
	assert.NotContains(t, mainPart.FindString(shown.markup), "<form action=", "a GET would put the reason in the URL")
	admin.post("/signout")
	refused := shown.press("deprecate", "reason", reason, "form_id", "first").says(http.StatusUnauthorized, "signed out", reason)

	admin = operatorOf(t, h.Caller)
	admin.post(ownerPath, hiddenPairs(refused.markup)...).confirm().says(http.StatusOK, "acme/rate is deprecated.")
	assert.Equal(t, reason, h.Skill("acme/rate").StateReason)
}
