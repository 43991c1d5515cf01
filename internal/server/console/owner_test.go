package console_test

import (
	"net/http"
	"net/url"
	"regexp"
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

// ownerQuery is the address that a button of the owner's page leads to.
func ownerQuery(markup, rest string) string {
	return ownerPath + "?seen=" + seenField.FindStringSubmatch(markup)[1] + "&" + rest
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

	typo := owner.get(ownerQuery(first.markup, "do=deprecate&reason=typed+with+care&successor=acme/nxt"))
	assert.Contains(t, typo.says(http.StatusUnprocessableEntity, "publish the successor").markup, "typed with care")
	asked := owner.get(ownerQuery(first.markup, "do=deprecate&reason=slow&successor="+url.QueryEscape("acme/next")))
	asked.says(http.StatusOK, "caller billing: 1 call to 1.0.0", "dependent shop/cart")
	require.Equal(t, api.StateActive, h.Skill("acme/rate").State)
	assert.Contains(t, asked.markup, ownerPath+"?reason=slow&amp;successor=acme%2Fnext", "Cancel keeps what was typed")
	now := owner.post(ownerPath, hiddenPairs(asked.markup)...).says(http.StatusOK, "acme/rate is deprecated.")

	const warning = "acme/rate is deprecated (slow): use acme/next"
	assert.Contains(t, string(call().Want(http.StatusOK).Body), warning)
	assert.Contains(t, string(calltest.UseTool(h, "acme__rate", `{"text": "hi"}`)), "Warning: "+warning)

	owner.get(ownerQuery(first.markup, "do=retire")).says(http.StatusConflict, "has changed since")
	asked = owner.get(ownerQuery(now.markup, "do=yank&version=1.0.0")).says(http.StatusOK, "caller billing")
	assert.NotContains(t, asked.text(), "shop/cart", "its range picks 1.1.0")
	owner.post(ownerPath, hiddenPairs(asked.markup)...).says(http.StatusOK, "acme/rate@1.0.0 is yanked.")
	asked = owner.get(ownerQuery(now.markup, "do=retire")).says(http.StatusOK, "caller billing", "dependent shop/cart")
	owner.post(ownerPath, hiddenPairs(asked.markup)...).says(http.StatusOK, "acme/rate is retired.", "Restore")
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
	asked := admin.get(ownerQuery(admin.get(ownerPath).markup, "do=restore"))
	admin.post(ownerPath, hiddenPairs(asked.markup)...).says(http.StatusOK, "acme/rate is deprecated.", "slow")
	assert.Equal(t, since, h.Skill("acme/rate").DeprecatedAt)

	seen := seenField.FindStringSubmatch(admin.get(ownerPath).markup)[1]
	admin.post(ownerPath, "seen", seen, "do", "contact", "contact", "<b>#rates").says(http.StatusOK, "Contact: <b>#rates")
	stale := admin.post(ownerPath, "seen", seen, "do", "contact", "description", "Money.").says(http.StatusConflict, "Contact: <b>#rates")
	assert.Contains(t, stale.markup, "Money.")
}
