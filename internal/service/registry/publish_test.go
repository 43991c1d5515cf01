package registry_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func codes(faults []api.Fault) (codes []string) {
	for _, fault := range faults {
		codes = append(codes, fault.Code)
	}
	return codes
}

func TestPublishKeepsTheExactBytes(t *testing.T) {
	h := start(t)
	draft := hubtest.Manifest(rate)
	reply := h.Submit(draft).Want(http.StatusCreated)
	published := hubtest.Decode[api.Published](reply)
	assert.Equal(t, fmt.Sprintf("sha256:%x", sha256.Sum256(draft.JSON())), published.Digest)
	assert.True(t, published.Current)
	assert.Equal(t, draft.JSON(), h.Get(reply.Header.Get("Location")+"/manifest").Want(http.StatusOK).Body)

	shown := h.Anonymous().Skill("ACME/Get-Rate")
	assert.Equal(t, h.Endpoint.URL+ratePath+"/invoke", shown.Endpoint)
	assert.JSONEq(t, string(draft.JSON()), string(shown.Manifest))
	assert.Equal(t, []string{rate}, h.Anonymous().Find("rate"))
}

func TestVersionsAreImmutable(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest(rate))
	h.Submit(hubtest.Manifest(rate)).Want(http.StatusOK)
	problem := h.Submit(hubtest.Manifest(rate).With("title", "Other")).Refused(api.CodeVersionExists, "/skill/version")
	assert.Contains(t, problem.Detail, "1.0.1")
	h.Submit(hubtest.Manifest(rate + "@1.0.0+again")).Refused(api.CodeVersionExists)
	h.Submit(hubtest.Manifest("acme/get-rate")).Refused(api.CodeVersionExists)
	assert.Len(t, h.Endpoint.Calls(), 1)
}

func TestDryRunStoresNothing(t *testing.T) {
	h := start(t)
	published := hubtest.Decode[api.Published](h.Submit(hubtest.Manifest(rate), "dry_run=true").Want(http.StatusOK))
	assert.False(t, published.Created)
	assert.Len(t, h.Endpoint.Calls(), 1)
	h.Submit(hubtest.Manifest(rate), "dryrun=true").Refused(api.CodeMalformed, "/dryrun")
	h.Get(ratePath).Refused(api.CodeNotFound)
	h.Get("/v1/namespaces/acme").Refused(api.CodeNotFound)
	assert.Empty(t, h.AuditActions("namespace=acme"))
}

func TestRefusedPublishCallsNobodyAndStoresOnlyItsAudit(t *testing.T) {
	h := start(t)
	valid := hubtest.Manifest(rate)
	cases := []struct {
		manifest any
		code     api.Code
		pointer  string
	}{
		{hubtest.Manifest("AcmeHQ/get_rate"), api.CodeInvalidManifest, "/skill/namespace"},
		{hubtest.Manifest(rate + "@v1.2"), api.CodeInvalidManifest, "/skill/version"},
		{valid.Without("input_schema"), api.CodeInvalidManifest, "/skill/input_schema"},
		{valid.With("input_schema", map[string]any{"type": "thing"}), api.CodeInvalidManifest, "/skill/input_schema/type"},
		{valid.With("endpoint", "http://127.0.0.1:{PORT}"), api.CodeInvalidManifest, "/skill/endpoint"},
		{valid.With("timeout_ms", 300_001), api.CodeInvalidManifest, "/skill/timeout_ms"},
		{valid.With("description", strings.Repeat("长", 4097)), api.CodeInvalidManifest, "/skill/description"},
		{valid.With("usage", strings.Repeat("x", 256<<10)), api.CodeTooLarge, ""},
		{valid.JSON(), api.CodeEndpointRequired, "/skill/endpoint"},
		{valid.With("permissions", []string{"network:any", "shell.exec"}), api.CodePermissionNotAllowed, "/skill/permissions/1"},
		{valid.Needs("acme/missing@^1"), api.CodeDependencyUnresolved, "/skill/dependencies/0"},
		{valid.With("input_schema", hubtest.Object()), api.CodeSmokeWouldAct, "/skill/input_schema"},
	}
	for _, c := range cases {
		h.Submit(c.manifest).Refused(c.code, c.pointer)
	}
	assert.Empty(t, h.Endpoint.Calls())
	assert.Empty(t, hubtest.Items[api.Skill](h.Caller, "/v1/skills"))
	assert.Empty(t, hubtest.Items[api.Namespace](h.Caller, "/v1/namespaces"))
	assert.Len(t, h.AuditActions("action=publish_refused"), len(cases)-1, "all but the one that was too large to read")
}

func TestRefusalListsEveryFault(t *testing.T) {
	h := start(t)
	h.Submit(hubtest.Manifest("AcmeHQ/get_rate@v1.2")).Refused(api.CodeInvalidManifest, "/skill/namespace", "/skill/version")
	h.Submit(hubtest.Manifest(rate).With("permissions", []string{"shell.exec"}).Needs("acme/missing@^1")).
		Refused(api.CodePermissionNotAllowed, "/skill/permissions/0", "/skill/dependencies/0")
}

func TestAllowlistBindsLaterPublishes(t *testing.T) {
	h := start(t)
	assert.ElementsMatch(t, []string{"network:*", "network.http", "files.read", "env.read"},
		hubtest.Decode[api.Permissions](h.Get("/v1/admin/permissions")).Allow)
	h.Put("/v1/admin/permissions", `{}`).Refused(api.CodeInvalidRequest, "/allow")
	h.Put("/v1/admin/permissions", `{"allow": ["shell.exec"]}`).Want(http.StatusOK)
	h.Submit(hubtest.Manifest(rate).With("permissions", []string{"files.read"})).Refused(api.CodePermissionNotAllowed)
	h.Publish(hubtest.Manifest(rate).With("permissions", []string{"shell.exec"}))
}

func TestLookAlikeNamespacesAreRefused(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("paypal.api/get_rate"))
	h.Submit(hubtest.Manifest("paypa1.tools/get_rate")).Refused(api.CodeInvalidManifest, "/skill/namespace")
	h.Put("/v1/namespaces/paypa1", `{}`).Refused(api.CodeInvalidRequest, "/namespace")
	h.Publish(hubtest.Manifest("paypal.tools/get_rate"))
}

func TestWarningsCoachAndNeverBlock(t *testing.T) {
	h := start(t)
	bare := `{"skill": {"namespace": "acme", "name": "rate", "version": "1.0.0", "surprise": "x",
		"input_schema": {"required": ["text"], "properties": {"text": {"type": "string"}}}}}`
	assert.Subset(t, codes(h.Publish(bare, "endpoint="+h.Endpoint.URL).Warnings), []string{
		"missing_schema_version", "missing_description", "name_not_verb_noun", "no_intents", "unknown_field", "param_without_example",
	})

	const description = "Writes a report on the team's progress, risks and plans from its notes."
	h.Publish(hubtest.Manifest("acme/write_weekly").With("description", description))
	twin := hubtest.Manifest("acme/write_monthly").With("description", description)
	assert.Contains(t, codes(h.Publish(twin).Warnings), "near_twin")
	assert.NotContains(t, codes(h.Publish(twin.With("version", "1.0.1").With("keywords", []string{"monthly"})).Warnings), "near_twin")
}

func TestPublishSurvivesADroppedConnection(t *testing.T) {
	h := start(t)
	ctx, hangUp := context.WithCancel(t.Context())
	h.Endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		hangUp()
		hubtest.Hang(w, call)
	})
	_, err := h.Client.Publish(ctx, hubtest.Manifest(rate).JSON(), api.PublishOptions{Endpoint: h.Endpoint.URL})
	require.ErrorIs(t, err, context.Canceled)
	hubtest.Eventually(t, "the publish counts as cancelled", func() bool {
		return strings.Contains(h.Scrape(), `skillshub_publishes_total{outcome="cancelled"} 1`)
	})

	h.Endpoint.Play(hubtest.Echo)
	h.Publish(hubtest.Manifest(rate))
	assert.Len(t, hubtest.Items[api.Version](h.Caller, ratePath+"/versions"), 1)
}
