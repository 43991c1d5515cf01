package rest

import (
	"net/http"

	"skillshub/api"
)

// route is one operation. One that needs the scope invoke answers in the envelope.
// answer returns a value to send as JSON, a raw reply,
// or nil for 204.
type route struct {
	method, pattern string
	// needs turns away a hopeless caller before the body is read. The service
	// makes the full check.
	needs  api.Scope
	answer func(*call) (any, error)
}

const (
	// nothing is for probes and scrapers: no token, no rate limit, no snapshot.
	nothing api.Scope = "nothing"
	// anyone needs a token only under --require-auth.
	anyone api.Scope = "anyone"
	// aCaller is any token, or a delegate, which only these routes accept.
	aCaller api.Scope = "caller"
)

// anyMethod is the method of another protocol's routes.
const anyMethod = "any"

func (s *Server) routes() []route {
	const (
		get, post, put, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete

		skill     = "/v1/skills/{namespace}/{name}"
		namespace = "/v1/namespaces/{namespace}"
		version   = skill + "/versions/{version}"
	)
	return []route{
		{get, "/healthz", nothing, alive},
		{get, "/readyz", nothing, s.ready},
		{get, "/metrics", nothing, s.metrics()},
		{get, "/openapi.yaml", nothing, serveFile("application/yaml", api.OpenAPI)},
		{get, "/v1/manifest.schema.json", nothing, serveFile("application/schema+json", api.ManifestSchema)},

		{get, "/v1/skills/discover", anyone, s.discoverByURL},
		{post, "/v1/skills/discover", anyone, s.discoverByBody},

		{post, "/v1/skills", api.ScopePublish, s.publish},
		{get, "/v1/skills", anyone, s.listSkills},
		{get, skill, anyone, s.getSkill},
		{del, skill, api.ScopePublish, s.deleteSkill},
		{put, skill + "/state", api.ScopePublish, s.setState},
		{get, skill + "/resolve", anyone, s.resolve},
		{get, skill + "/dependents", anyone, s.listDependents},

		{get, skill + "/versions", anyone, s.listVersions},
		{get, version, anyone, s.getVersion},
		{get, version + "/manifest", anyone, s.getManifest},
		{put, version + "/yank", api.ScopePublish, s.yank},
		{del, version + "/yank", api.ScopePublish, s.yank},
		{put, version + "/endpoint", api.ScopePublish, s.move},
		{get, version + "/signature", anyone, s.getSignature},
		{get, version + "/archive", anyone, s.getArchive},
		{get, version + "/files/*", anyone, s.getFile},
		{del, version + "/hold", api.ScopeAdmin, s.release},
		{get, "/v1/holds", api.ScopeAdmin, s.listHolds},
		{put, version + "/trust", api.ScopeAdmin, s.trust},

		{post, skill + "/invoke", api.ScopeInvoke, s.invoke},
		{post, "/v1/capabilities/{name}/invoke", api.ScopeInvoke, s.invokeCapability},
		{get, "/v1/tasks/{id}", aCaller, s.getTask},
		{get, "/v1/tasks/{id}/events", aCaller, s.watchTask},
		{get, "/v1/calls", api.ScopeRead, s.listCalls},
		{put, skill + "/rollout", api.ScopePublish, s.setRollout},
		{del, skill + "/rollout", api.ScopePublish, s.abortRollout},
		{get, "/v1/capabilities", anyone, s.listBindings},
		{put, "/v1/capabilities/{name}", api.ScopeAdmin, s.bind},
		{del, "/v1/capabilities/{name}", api.ScopeAdmin, s.unbind},
		{post, "/v1/usage", api.ScopeRead, s.reportUsage},

		{get, "/v1/hooks", api.ScopeAdmin, s.listHooks},
		{put, "/v1/hooks/{name}", api.ScopeAdmin, s.putHook},
		{get, "/v1/hooks/{name}", api.ScopeAdmin, s.getHook},
		{del, "/v1/hooks/{name}", api.ScopeAdmin, s.deleteHook},
		{post, "/v1/events/{event}", api.ScopeRead, s.postEvent},
		{get, "/v1/approvals", api.ScopeApprove, s.listApprovals},
		{get, "/v1/approvals/{id}", api.ScopeApprove, s.getApproval},
		{post, "/v1/approvals/{id}", api.ScopeApprove, s.decide},

		{get, "/v1/schedules", api.ScopeRead, s.listSchedules},
		{put, "/v1/schedules/{name}", api.ScopeRead, s.putSchedule},
		{get, "/v1/schedules/{name}", api.ScopeRead, s.getSchedule},
		{del, "/v1/schedules/{name}", api.ScopeRead, s.deleteSchedule},
		{put, "/v1/schedules/{name}/pause", api.ScopeRead, s.pauseSchedule},
		{del, "/v1/schedules/{name}/pause", api.ScopeRead, s.pauseSchedule},
		{get, "/v1/schedules/{name}/runs", api.ScopeRead, s.listRuns},
		{post, "/v1/schedules/{name}/runs", api.ScopeRead, s.runNow},

		{post, "/v1/plugins", api.ScopePublish, s.stagePlugin},
		{get, "/v1/plugins", api.ScopePublish, s.listPlugins},
		{get, "/v1/plugins/{namespace}/{name}", api.ScopePublish, s.getPlugin},
		{del, "/v1/plugins/{namespace}/{name}", api.ScopeAdmin, s.removePlugin},
		{put, "/v1/plugins/{namespace}/{name}/active", api.ScopeAdmin, s.activatePlugin},
		{del, "/v1/plugins/{namespace}/{name}/active", api.ScopeAdmin, s.deactivatePlugin},

		{get, "/v1/namespaces", anyone, s.listNamespaces},
		{get, namespace, anyone, s.getNamespace},
		{put, namespace, api.ScopeAdmin, s.putNamespace},
		{post, namespace + "/keys", api.ScopeAdmin, s.addKey},
		{get, namespace + "/keys", api.ScopeAdmin, s.listKeys},
		{del, namespace + "/keys/{id}", api.ScopeAdmin, s.revokeKey},
		{put, namespace + "/credentials", api.ScopeAdmin, s.putCredential},
		{get, namespace + "/credentials", api.ScopeAdmin, s.listCredentials},
		{del, namespace + "/credentials", api.ScopeAdmin, s.deleteCredential},
		{get, namespace + "/signing-secret", api.ScopeAdmin, s.signingSecret},
		{post, namespace + "/signing-secret", api.ScopeAdmin, s.signingSecret},

		{post, "/v1/tokens", api.ScopeAdmin, s.createToken},
		{get, "/v1/tokens", api.ScopeAdmin, s.listTokens},
		{del, "/v1/tokens/{id}", api.ScopeAdmin, s.revokeToken},
		{get, "/v1/audit", api.ScopeAdmin, s.listAudit},
		{post, "/v1/admin/sweep", api.ScopeAdmin, s.sweep},
		{get, "/v1/admin/permissions", api.ScopeAdmin, s.getPermissions},
		{put, "/v1/admin/permissions", api.ScopeAdmin, s.setPermissions},
	}
}
