package hub_test

import "skillshub/internal/testkit/hubtest"

const (
	skillRoute     = " /v1/skills/{namespace}/{name}"
	versionRoute   = skillRoute + "/versions/{version}"
	namespaceRoute = " /v1/namespaces/{namespace}"
	pluginRoute    = " /v1/plugins/{namespace}/{name}"
	sourceRoute    = namespaceRoute + "/sources/{name}"
	toolsetRoute   = namespaceRoute + "/toolsets/{name}"
	spare          = " /v1/skills/acme/{spare}"
	notesVersion   = " /v1/skills/acme/notes/versions/1.0.0"
)

var freshManifest = string(hubtest.Manifest("acme/fresh_{fresh}").With("endpoint", "{endpoint}").JSON())

var restRows = []row{
	{route: "GET /healthz", want: unguarded},
	{route: "GET /readyz", want: unguarded},
	{route: "GET /metrics", want: unguarded},
	{route: "GET /openapi.yaml", want: unguarded},
	{route: "GET /v1/manifest.schema.json", want: unguarded},

	{route: "GET /v1/skills/discover", query: "?q=rate", want: listedInside, shows: "acme"},
	{route: "POST /v1/skills/discover", body: `{"q": "rate"}`, want: listedInside, shows: "acme"},
	{route: "GET /v1/skills", want: listedInside, shows: "acme"},
	{route: "POST /v1/skills", body: freshManifest, want: publishes},
	{route: "GET" + skillRoute, want: seenInside},
	{route: "DELETE" + skillRoute, request: "DELETE" + spare, want: publisherOf, needs: aSpareSkill},
	{route: "DELETE" + skillRoute, request: "DELETE" + spare + "?purge=true", want: adminOf, needs: aSpareSkill},
	{route: "PUT" + skillRoute + "/state", body: `{"state": "active"}`, want: publisherOf},
	{route: "PUT" + skillRoute + "/state", body: `{"pinned": true}`, want: adminAmongPublishers, needs: noPin},
	{route: "GET" + skillRoute + "/resolve", want: seenInside},
	{route: "GET" + skillRoute + "/usage", want: publisherOf},
	{route: "DELETE" + skillRoute + "/learned", want: publisherOf},
	{route: "GET" + skillRoute + "/dependents", want: seenInside, shows: "use_rate"},
	{route: "PUT" + skillRoute + "/rollout", request: "PUT" + spare + "/rollout", body: `{"version": "1.1.0", "percent": 20}`, want: publisherOf, needs: aRollout},
	{route: "DELETE" + skillRoute + "/rollout", request: "DELETE" + spare + "/rollout", want: publisherOf, needs: aRollout},

	{route: "GET" + skillRoute + "/versions", want: seenInside},
	{route: "GET" + versionRoute, want: seenInside},
	{route: "GET" + versionRoute + "/manifest", want: seenInside},
	{route: "GET" + versionRoute + "/signature", want: seenInside},
	{route: "GET" + versionRoute + "/archive", request: "GET" + notesVersion + "/archive", want: seenInside},
	{route: "GET" + versionRoute + "/files/{path}", request: "GET" + notesVersion + "/files/SKILL.md", want: seenInside},
	{route: "PUT" + versionRoute + "/yank", request: "PUT" + spare + "/versions/1.0.0/yank", want: publisherOf, needs: aSpareSkill},
	{route: "DELETE" + versionRoute + "/yank", request: "DELETE" + spare + "/versions/1.0.0/yank", want: publisherOf},
	{route: "PUT" + versionRoute + "/endpoint", body: `{"url": "{endpoint}"}`, want: publisherOf},
	{route: "DELETE" + versionRoute + "/hold", request: "DELETE" + spare + "/versions/1.0.0/hold", want: adminOf, needs: aHeldVersion},
	{route: "GET /v1/holds", want: adminsList, shows: "acme", needs: aHeldVersion},
	// The hub's admin gets as far as learning that this is no script: one would need a runner.
	{route: "PUT" + versionRoute + "/trust", body: `{"level": "subprocess"}`, want: "401 401 401 | 403 403 403 403 403 | 403 403 403 403 403 | 409 403 | 403 403"},

	{route: "GET /v1/calls", want: ownersList, shows: "{id}", needs: aLoggedCall},
	{route: "POST" + skillRoute + "/invoke", body: hello, want: invokes},
	{route: "POST /v1/capabilities/{name}/invoke", request: "POST /v1/capabilities/rating/invoke", body: hello, want: invokerInside},
	{route: "GET /v1/tasks", want: anyToken},
	{route: "GET /v1/tasks/{id}", want: taskOwnerOrAdmin, needs: aParkedCall},
	{route: "GET /v1/tasks/{id}/events", want: taskOwnerOrAdmin},
	{route: "POST /v1/tasks/{id}/callback", request: "POST {callback}", body: `{"status": "in_progress"}`, want: anyoneWithTheURL, needs: aCallback},
	{route: "POST /v1/tasks/{id}/callback", query: "?signature=guess", body: `{"status": "in_progress"}`, want: nobody},
	{route: "GET /v1/capabilities", want: listedInside, shows: "acme"},
	{route: "PUT /v1/capabilities/{name}", request: "PUT /v1/capabilities/spare", body: `{"skill": "acme/get_rate"}`, want: hubAdminOnly},
	{route: "DELETE /v1/capabilities/{name}", request: "DELETE /v1/capabilities/spare", want: hubAdminOnly, needs: aBinding},
	{route: "POST /v1/usage", body: `{"calls": [{"skill": "acme/get_rate", "status": "ok"}]}`, want: "401 401 401 | 403 422 422 403 422 | 403 yes yes 403 yes | yes 403 | 422 yes"},

	{route: "GET /v1/hooks", want: adminsList, shows: "acme", needs: aHook},
	{route: "PUT /v1/hooks/{name}", request: "PUT /v1/hooks/hook_{fresh}", body: hookSpec, want: administers},
	{route: "GET /v1/hooks/{name}", request: "GET /v1/hooks/guard", want: adminOf},
	{route: "DELETE /v1/hooks/{name}", request: "DELETE /v1/hooks/guard", want: adminOf, needs: aHook},
	{route: "POST /v1/events/{event}", request: "POST /v1/events/before_model_call", body: hello, want: anyInvoker},
	{route: "GET /v1/approvals", want: approversList, shows: "acme"},
	{route: "GET /v1/approvals/{id}", want: approverOf, needs: aParkedCall},
	{route: "POST /v1/approvals/{id}", body: `{"decision": "reject"}`, want: approverOf, needs: aParkedCall},

	{route: "GET /v1/schedules", want: invokersList, shows: "yearly", needs: aSchedule},
	{route: "PUT /v1/schedules/{name}", request: "PUT /v1/schedules/job_{fresh}", body: scheduleSpec, want: invokerInside},
	{route: "GET /v1/schedules/{name}", request: "GET /v1/schedules/yearly", want: invokersOwn},
	{route: "PUT /v1/schedules/{name}/pause", request: "PUT /v1/schedules/yearly/pause", want: invokersOwn},
	{route: "DELETE /v1/schedules/{name}/pause", request: "DELETE /v1/schedules/yearly/pause", want: invokersOwn},
	{route: "POST /v1/schedules/{name}/runs", request: "POST /v1/schedules/yearly/runs", want: invokersOwn},
	{route: "GET /v1/schedules/{name}/runs", request: "GET /v1/schedules/yearly/runs", want: invokersOwn},
	{route: "DELETE /v1/schedules/{name}", request: "DELETE /v1/schedules/yearly", want: invokersOwn, needs: aSchedule},

	{route: "POST /v1/plugins", query: "?namespace=acme", body: "{kit}", want: publishes},
	{route: "GET /v1/plugins", want: publishersList, shows: "acme"},
	{route: "GET" + pluginRoute, request: "GET " + kitPath, want: publishes},
	{route: "PUT" + pluginRoute + "/active", request: "PUT " + kitPath + "/active", body: `{"version": "1.0.0"}`, want: administers, needs: aPlugin},
	{route: "DELETE" + pluginRoute + "/active", request: "DELETE " + kitPath + "/active", want: administers, needs: anActivePlugin},
	{route: "DELETE" + pluginRoute, request: "DELETE " + kitPath, want: administers, needs: aPlugin},

	{route: "PUT" + sourceRoute, request: "PUT " + petsPath, body: petsSource(false), want: publishes},
	{route: "PUT" + sourceRoute, request: "PUT " + petsPath, body: petsSource(true), want: administers, needs: aSource},
	{route: "GET" + namespaceRoute + "/sources", want: publishes, shows: "pets"},
	{route: "GET" + sourceRoute, request: "GET " + petsPath, want: publishes},
	{route: "POST" + sourceRoute + "/sync", request: "POST " + petsPath + "/sync", want: publishes},
	{route: "DELETE" + sourceRoute, request: "DELETE " + petsPath, want: publishes, needs: aSource},

	{route: "GET /v1/toolsets", want: listedInside, shows: "acme"},
	{route: "GET" + namespaceRoute + "/toolsets", want: listedInside, shows: "acme"},
	{route: "PUT" + toolsetRoute, request: "PUT " + toolsetPath, body: toolsetSpec, want: publishes},
	{route: "GET" + toolsetRoute, request: "GET " + toolsetPath, want: seenInside, shows: classified},
	{route: "GET" + toolsetRoute + "/tools", request: "GET " + toolsetPath + "/tools", want: seenInside, shows: classified},
	{route: "DELETE" + toolsetRoute, request: "DELETE " + toolsetPath + "_spare", want: publishes, needs: aSpareToolset},
	{route: "GET /v1/tools/{tool_name}", request: "GET /v1/tools/acme__get_rate", want: seenInside, shows: classified},
	{route: "POST /v1/tools/{tool_name}/invoke", request: "POST /v1/tools/acme__get_rate/invoke", body: hello, want: invokes},

	{route: "GET /v1/namespaces", want: listedInside, shows: "acme"},
	{route: "GET" + namespaceRoute, want: seenInside},
	{route: "PUT" + namespaceRoute, body: `{"visibility": "private"}`, want: administers},
	{route: "POST" + namespaceRoute + "/keys", body: `{"public_key": "{key}"}`, want: administers, needs: aNewKey},
	{route: "GET" + namespaceRoute + "/keys", want: administers},
	{route: "DELETE" + namespaceRoute + "/keys/{id}", want: administers, needs: aKey},
	{route: "PUT" + namespaceRoute + "/credentials", body: `{"origin": "{endpoint}", "value": "Bearer key"}`, want: administers},
	{route: "GET" + namespaceRoute + "/credentials", want: administers},
	{route: "DELETE" + namespaceRoute + "/credentials", query: "?origin={endpoint}", want: administers, needs: aCredential},
	{route: "GET" + namespaceRoute + "/signing-secret", want: administers},
	{route: "POST" + namespaceRoute + "/signing-secret", want: administers},
	{route: "GET" + namespaceRoute + "/storage", want: publishes},
	{route: "PUT" + namespaceRoute + "/storage", body: `{"quota_bytes": 2000000000}`, want: hubAdminOnly},

	{route: "POST /v1/tokens", body: `{"name": "new", "scopes": ["read"], "namespaces": ["acme"]}`, want: administers},
	{route: "GET /v1/tokens", want: adminsList, shows: "acme"},
	{route: "DELETE /v1/tokens/{id}", want: adminOf, needs: aToken},
	{route: "DELETE /v1/tokens/{id}", query: "?cascade=true", want: adminOf, needs: aToken},
	{route: "GET /v1/audit", query: "?action=publish", want: adminsList, shows: "acme"},
	{route: "POST /v1/admin/sweep", body: `{"dry_run": true, "as_of": "2030-07-01T00:00:00Z"}`, want: adminsList, shows: "acme"},
	{route: "POST /v1/admin/rekey", want: hubAdminOnly},
	{route: "POST /v1/admin/prune-vectors", want: hubAdminOnly},
	{route: "GET /v1/admin/searches", want: hubAdminOnly},
	{route: "DELETE /v1/admin/searches", want: hubAdminOnly},
	{route: "GET /v1/admin/permissions", want: anyAdmin},
	{route: "PUT /v1/admin/permissions", body: `{"allow": ["network.http"]}`, want: hubAdminOnly},
}
