package main

import (
	"iter"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
)

func all[T any](t *testing.T, items iter.Seq2[T, error]) []T {
	t.Helper()
	collected, err := client.Collect(items)
	require.NoError(t, err)
	return collected
}

// TestClient covers the methods that no command calls.
func TestClient(t *testing.T) {
	t.Parallel()
	hub := startHub(t, nil, "--demo", "--data-dir", dataDir(t)).admin(t)
	t.Run("service", func(t *testing.T) { testService(t, hub) })
	t.Run("settings", func(t *testing.T) { testSettings(t, hub) })
	t.Run("dependencies", func(t *testing.T) { testDependencies(t, hub) })
	t.Run("versions", func(t *testing.T) { testVersions(t, hub) })
	t.Run("lifecycle", func(t *testing.T) { testLifecycle(t, hub) })
}

func testService(t *testing.T, hub *client.Client) {
	t.Helper()
	require.NoError(t, hub.Alive(t.Context()))
	require.NoError(t, hub.Ready(t.Context()))
	metrics, err := hub.Metrics(t.Context())
	require.NoError(t, err)
	assert.Contains(t, string(metrics), `skillshub_skills{state="active"}`)
	description, err := hub.OpenAPI(t.Context())
	require.NoError(t, err)
	assert.Equal(t, api.OpenAPI, description)
	schema, err := hub.ManifestSchema(t.Context())
	require.NoError(t, err)
	assert.Equal(t, api.ManifestSchema, schema)
}

func testSettings(t *testing.T, hub *client.Client) {
	t.Helper()
	ctx := t.Context()
	made, err := hub.SetNamespace(ctx, "payroll", api.NamespaceChange{Visibility: new(api.Private)})
	require.NoError(t, err)
	assert.Equal(t, api.Private, made.Visibility)
	got, err := hub.Namespace(ctx, "payroll")
	require.NoError(t, err)
	assert.Equal(t, made, got)
	assert.Contains(t, all(t, hub.Namespaces(ctx)), *made)

	_, err = hub.SetPermissions(ctx, api.Permissions{Allow: []string{"files.read"}})
	require.NoError(t, err)
	permissions, err := hub.Permissions(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{"files.read"}, permissions.Allow)
}

func testDependencies(t *testing.T, hub *client.Client) {
	t.Helper()
	dependents := all(t, hub.Dependents(t.Context(), "finance.currency", "get_exchange_rate"))
	require.Len(t, dependents, 1)
	assert.Equal(t, "total_expenses", dependents[0].Name)
	resolved, err := hub.Resolve(t.Context(), "finance.travel", "total_expenses", ">=1 <2")
	require.NoError(t, err)
	require.Len(t, resolved.Dependencies, 1)
	assert.Equal(t, "get_exchange_rate", resolved.Dependencies[0].Name)
	assert.Len(t, all(t, hub.Skills(t.Context(), client.SkillFilter{Namespace: "finance.*"})), 2)
}

func testVersions(t *testing.T, hub *client.Client) {
	t.Helper()
	const namespace, name, newer = "weather", "get_forecast", "1.1.0+build.7"
	ctx, options := t.Context(), api.PublishOptions{Endpoint: startSkill(t, refuseParams)}
	for _, version := range []string{"1.0.0", newer} {
		_, err := hub.Publish(ctx, forecast(version), options)
		require.NoError(t, err)
	}
	assert.Len(t, all(t, hub.Versions(ctx, namespace, name)), 2)

	yanked, err := hub.Yank(ctx, namespace, name, newer)
	require.NoError(t, err)
	assert.True(t, yanked.Yanked)
	resolved, err := hub.Resolve(ctx, namespace, name, "^1")
	require.NoError(t, err)
	assert.Equal(t, "1.0.0", resolved.Version)
	back, err := hub.Unyank(ctx, namespace, name, newer)
	require.NoError(t, err)
	assert.True(t, back.Current)

	elsewhere := startSkill(t, refuseParams) + "/forecast"
	moved, err := hub.SetEndpoint(ctx, namespace, name, newer, elsewhere)
	require.NoError(t, err)
	assert.Equal(t, elsewhere, moved.Endpoint)
}

func testLifecycle(t *testing.T, hub *client.Client) {
	t.Helper()
	const namespace, name = "text", "count_words"
	ctx, call := t.Context(), api.ReportedCall{RequestID: "once", Skill: namespace + "/" + name, Status: api.StatusOK}
	receipt, err := hub.ReportUsage(ctx, call, call)
	require.NoError(t, err)
	assert.Equal(t, &api.UsageReceipt{Accepted: 1, Duplicates: 1}, receipt)

	deprecated, err := hub.SetState(ctx, namespace, name, api.StateChange{State: api.StateDeprecated, Reason: "too slow"})
	require.NoError(t, err)
	assert.Equal(t, "too slow", deprecated.StateReason)
	_, err = hub.Retire(ctx, namespace, name)
	require.NoError(t, err)
	_, err = hub.Skill(ctx, namespace, name)
	assert.Equal(t, api.CodeSkillRetired, api.CodeOf(err))

	require.NoError(t, hub.Purge(ctx, namespace, name))
	_, err = hub.Manifest(ctx, namespace, name, "1.0.0")
	require.Error(t, err)
	purges := all(t, hub.Audit(ctx, client.AuditFilter{Skill: call.Skill, Action: "purge"}))
	require.Len(t, purges, 1)
	assert.Equal(t, "admin", purges[0].Actor)
}
