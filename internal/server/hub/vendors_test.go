package hub_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/oidctest"
)

func signInAs(t *testing.T, h *hubtest.Hub, issuer *oidctest.Issuer, person oidctest.Person) visited {
	t.Helper()
	return signInAt(t, h, "/", func(sentTo string) url.Values { return issuer.Consent(sentTo, "", person.ID) })
}

func TestOnePersonIsOneSubjectInTheConsoleAndTheAPI(t *testing.T) {
	const everyone = `grants: [{name: staff, when: {sub: "*"}, scopes: [invoke, approve], namespaces: acme}]`
	for claim, personOf := range map[string]func(id, email string) oidctest.Person{"oid": oidctest.Entra, "[uid, sub]": oidctest.Okta} {
		t.Run(claim, func(t *testing.T) {
			issuer, settings := oidctest.Start(t), "subject_claim: "+claim+", "+everyone
			h := start(t, trusting(issuer, settings))
			ann, bob := personOf("id-1", "ann@example.com"), personOf("id-2", "bob@example.com")
			h.Publish(hubtest.Manifest(rate).With("category", "dangerous"))
			parked := h.As(issuer.Token("", ann.Access)).Post(ratePath+"/invoke", hello).Want(http.StatusAccepted)
			approve := func(person oidctest.Person) int {
				cookie := http.Header{"Cookie": {"skillshub_session=" + signInAs(t, h, issuer, person).session()}}
				page := h.URL + "/operate/approvals/" + hubtest.Decode[api.GatewayReply](parked).TaskID
				return browse(t, http.MethodPost, page, "do=approve&confirmed=1", cookie).status
			}
			assert.Equal(t, http.StatusForbidden, approve(ann))
			assert.Less(t, approve(bob), http.StatusBadRequest)

			blocking := h.Join(trusting(issuer, "blocked: [id-1], "+settings))
			blocking.As(issuer.Token("", ann.Access)).Get(ratePath).Refused(api.CodeForbidden)
			assert.Empty(t, signInAs(t, blocking, issuer, ann).session())
		})
	}
}

func TestASubjectClaimMustBePresentAndTrustworthy(t *testing.T) {
	const everyone = `, grants: [{name: staff, when: {sub: "*"}, scopes: [invoke]}]`
	issuer, ann := oidctest.Start(t), oidctest.Entra("id-1", "Ann@Example.com")
	h := start(t)
	refusal := func(settings string, claims oidctest.Claims) string {
		replica := h.Join(trusting(issuer, settings+everyone))
		return replica.As(issuer.Token("", ann.With(claims).Access)).Get("/v1/skills").Refused(api.CodeForbidden).Detail
	}
	assert.Contains(t, refusal("subject_claim: oid", oidctest.Claims{"oid": nil}), "subject_claim")
	assert.Contains(t, refusal("subject_claim: email", nil), "subject_claim")
	refusal("subject_claim: email, blocked: [ann@example.com]", oidctest.Claims{"xms_edov": true})
	refusal("subject_claim: oid, blocked: [api-id-1]", nil)
}

func TestEntrasClaimsMatchOrTheCauseIsNamed(t *testing.T) {
	issuer := oidctest.Start(t)
	h := start(t, trusting(issuer, `grants: [
		{name: by_role, when: {roles: Hub.Admin}, scopes: [admin], namespaces: "*"},
		{name: by_group, when: {groups: 07dd8a60}, scopes: [admin], namespaces: "*"},
		{name: by_email, when: {email: "*@Kontoso.com"}, scopes: [invoke]}]`))
	ann, verified := oidctest.Entra("id-1", "Ann.Lee@KONTOSO.COM"), oidctest.Claims{"xms_edov": true}
	as := func(person oidctest.Person) *hubtest.Caller { return h.As(issuer.Token("", person.Access)) }
	refusal := func(person oidctest.Person) string {
		return as(person).Get("/v1/tokens").Refused(api.CodeForbidden).Detail
	}

	assert.Regexp(t, "email_verified.*xms_edov", refusal(ann))
	as(ann.With(verified)).Get("/v1/skills").Want(http.StatusOK)
	assert.Contains(t, refusal(ann.With(verified).With(oidctest.Claims{"email_verified": false})), "no grant")
	lookAlike := oidctest.Entra("id-2", "eve@\u212Aontoso.com") // the Kelvin sign, which Unicode folds to "k"
	assert.Contains(t, refusal(lookAlike.With(verified)), "no grant")
	assert.NotContains(t, refusal(lookAlike), "xms_edov")

	for _, dropped := range []oidctest.Claims{oidctest.EntraOverage, {"hasgroups": true}} {
		assert.Contains(t, refusal(ann.With(dropped)), "too many groups")
		assert.Contains(t, signInAs(t, h, issuer, ann.With(dropped)).body, "too many groups")
		as(ann.With(dropped).With(oidctest.Claims{"roles": []string{"Hub.Admin"}})).Get("/v1/tokens").Want(http.StatusOK)

		demoted := ann.With(dropped).With(verified)
		assert.Contains(t, refusal(demoted), "too many groups")
		cookie := http.Header{"Cookie": {"skillshub_session=" + signInAs(t, h, issuer, demoted).session()}}
		assert.Contains(t, browse(t, http.MethodGet, h.URL+"/operate/tokens", "", cookie).body, "too many groups")
	}
}
