package rest

import (
	"net/http"

	"skillshub/api"
)

// route is one operation. A route that needs the scope invoke sends its errors as gateway envelopes.
type route struct {
	method, pattern string
	// needs is an early check, made before the body is read. The service makes the full check.
	needs  api.Scope
	handle handlerFunc
}

// handlerFunc returns a value to send as JSON, a raw reply, or nil for 204.
type handlerFunc func(*call) (any, error)

const (
	// noAuth is for probes and scrapers. It skips authentication and the rate limit, and works before the
	// catalog has loaded.
	noAuth api.Scope = "nothing"
	// anyone needs a token only under --require-auth.
	anyone api.Scope = "anyone"
	// tokenOrDelegate accepts any token. Apart from the invoke routes, only these accept a delegate token.
	tokenOrDelegate api.Scope = "caller"
	// signedURL needs no token, even under --require-auth. The service checks the URL's signature.
	signedURL api.Scope = "signature"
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
		{get, "/healthz", noAuth, alive},
		{get, "/readyz", noAuth, s.ready},
		{get, "/metrics", noAuth, s.metrics()},
		{get, "/openapi.yaml", noAuth, serveFile("application/yaml", s.openAPI())},
		{get, "/v1/manifest.schema.json", noAuth, serveFile("application/schema+json", api.ManifestSchema)},

		{get, "/v1/skills/discover", anyone, s.discoverByURL},
		{post, "/v1/skills/discover", anyone, s.discoverByBody},
		{del, skill + "/learned", api.ScopePublish, noQuery(s.forgetLearned)},
		{get, "/v1/admin/searches", api.ScopeAdmin, paged(s.listUnmetSearches)},
		{del, "/v1/admin/searches", api.ScopeAdmin, s.eraseSearches},

		{post, "/v1/skills", api.ScopePublish, s.publish},
		{get, "/v1/skills", anyone, s.listSkills},
		{get, skill, anyone, noQuery(s.getSkill)},
		{del, skill, api.ScopePublish, s.deleteSkill},
		{put, skill + "/state", api.ScopePublish, s.setState},
		{get, skill + "/usage", api.ScopePublish, noQuery(s.getUsage)},
		{get, skill + "/resolve", anyone, s.resolve},
		{get, skill + "/dependents", anyone, paged(s.listDependents)},

		{get, skill + "/versions", anyone, paged(s.listVersions)},
		{get, version, anyone, noQuery(s.getVersion)},
		{get, version + "/manifest", anyone, noQuery(s.getManifest)},
		{put, version + "/yank", api.ScopePublish, s.yank},
		{del, version + "/yank", api.ScopePublish, noQuery(s.unyank)},
		{put, version + "/endpoint", api.ScopePublish, s.move},
		{get, version + "/signature", anyone, noQuery(s.getSignature)},
		{get, version + "/archive", anyone, s.getArchive},
		{get, version + "/files/*", anyone, s.getFile},
		{del, version + "/hold", api.ScopeAdmin, noQuery(s.release)},
		{get, "/v1/holds", api.ScopeAdmin, paged(s.listHolds)},
		{put, version + "/trust", api.ScopeAdmin, withBody(s.trust)},

		{post, skill + "/invoke", api.ScopeInvoke, s.invoke},
		{post, "/v1/capabilities/{name}/invoke", api.ScopeInvoke, s.invokeCapability},
		{get, "/v1/tasks", api.ScopeRead, paged(s.listTasks)},
		{get, "/v1/tasks/{id}", tokenOrDelegate, noQuery(s.getTask)},
		{get, "/v1/tasks/{id}/events", tokenOrDelegate, noQuery(s.watchTask)},
		{post, "/v1/tasks/{id}/callback", signedURL, s.callback},
		{get, "/v1/calls", api.ScopeRead, s.listCalls},
		{put, skill + "/rollout", api.ScopePublish, withBody(s.setRollout)},
		{del, skill + "/rollout", api.ScopePublish, noQuery(s.abortRollout)},
		{get, "/v1/capabilities", anyone, paged(s.listBindings)},
		{put, "/v1/capabilities/{name}", api.ScopeAdmin, withBody(s.bind)},
		{del, "/v1/capabilities/{name}", api.ScopeAdmin, noQuery(s.unbind)},
		{post, "/v1/usage", api.ScopeRead, withBody(s.reportUsage)},

		{get, "/v1/hooks", api.ScopeAdmin, paged(s.listHooks)},
		{put, "/v1/hooks/{name}", api.ScopeAdmin, withBody(s.putHook)},
		{get, "/v1/hooks/{name}", api.ScopeAdmin, noQuery(s.getHook)},
		{del, "/v1/hooks/{name}", api.ScopeAdmin, noQuery(s.deleteHook)},
		{post, "/v1/events/{event}", api.ScopeRead, noQuery(s.postEvent)},
		{get, "/v1/approvals", api.ScopeApprove, s.listApprovals},
		{get, "/v1/approvals/{id}", api.ScopeApprove, noQuery(s.getApproval)},
		{post, "/v1/approvals/{id}", api.ScopeApprove, withBody(s.decide)},

		{get, "/v1/schedules", api.ScopeRead, paged(s.listSchedules)},
		{put, "/v1/schedules/{name}", api.ScopeRead, s.putSchedule},
		{get, "/v1/schedules/{name}", api.ScopeRead, noQuery(s.getSchedule)},
		{del, "/v1/schedules/{name}", api.ScopeRead, noQuery(s.deleteSchedule)},
		{put, "/v1/schedules/{name}/pause", api.ScopeRead, noQuery(s.pauseSchedule)},
		{del, "/v1/schedules/{name}/pause", api.ScopeRead, noQuery(s.pauseSchedule)},
		{get, "/v1/schedules/{name}/runs", api.ScopeRead, paged(s.listRuns)},
		{post, "/v1/schedules/{name}/runs", api.ScopeRead, noQuery(s.runNow)},

		{post, "/v1/plugins", api.ScopePublish, s.stagePlugin},
		{get, "/v1/plugins", api.ScopePublish, paged(s.listPlugins)},
		{get, "/v1/plugins/{namespace}/{name}", api.ScopePublish, noQuery(s.getPlugin)},
		{del, "/v1/plugins/{namespace}/{name}", api.ScopeAdmin, noQuery(s.removePlugin)},
		{put, "/v1/plugins/{namespace}/{name}/active", api.ScopeAdmin, s.activatePlugin},
		{del, "/v1/plugins/{namespace}/{name}/active", api.ScopeAdmin, noQuery(s.deactivatePlugin)},

		{get, namespace + "/sources", api.ScopePublish, paged(s.listSources)},
		{put, namespace + "/sources/{name}", api.ScopePublish, s.putSource},
		{get, namespace + "/sources/{name}", api.ScopePublish, noQuery(s.getSource)},
		{del, namespace + "/sources/{name}", api.ScopePublish, noQuery(s.deleteSource)},
		{post, namespace + "/sources/{name}/sync", api.ScopePublish, s.syncSource},

		{get, "/v1/toolsets", anyone, paged(s.listToolsets)},
		{get, namespace + "/toolsets", anyone, paged(s.listToolsets)},
		{put, namespace + "/toolsets/{name}", api.ScopePublish, withBody(s.putToolset)},
		{get, namespace + "/toolsets/{name}", anyone, noQuery(s.getToolset)},
		{del, namespace + "/toolsets/{name}", api.ScopePublish, noQuery(s.deleteToolset)},
		{get, namespace + "/toolsets/{name}/tools", anyone, s.listTools},
		{get, "/v1/tools/{tool_name}", anyone, noQuery(s.getTool)},
		{post, "/v1/tools/{tool_name}/invoke", api.ScopeInvoke, s.invoke},

		{get, "/v1/namespaces", anyone, paged(s.listNamespaces)},
		{get, namespace, anyone, noQuery(s.getNamespace)},
		{put, namespace, api.ScopeAdmin, s.putNamespace},
		{get, namespace + "/storage", api.ScopePublish, noQuery(s.getStorage)},
		{put, namespace + "/storage", api.ScopeAdmin, withBody(s.setStorageQuota)},
		{post, namespace + "/keys", api.ScopeAdmin, withBody(s.addKey)},
		{get, namespace + "/keys", api.ScopeAdmin, paged(s.listKeys)},
		{del, namespace + "/keys/{id}", api.ScopeAdmin, noQuery(s.revokeKey)},
		{put, namespace + "/credentials", api.ScopeAdmin, withBody(s.putCredential)},
		{get, namespace + "/credentials", api.ScopeAdmin, paged(s.listCredentials)},
		{del, namespace + "/credentials", api.ScopeAdmin, s.deleteCredential},
		{get, namespace + "/signing-secret", api.ScopeAdmin, noQuery(s.signingSecret)},
		{post, namespace + "/signing-secret", api.ScopeAdmin, noQuery(s.signingSecret)},

		{post, "/v1/tokens", api.ScopeAdmin, noQuery(s.createToken)},
		{get, "/v1/tokens", api.ScopeAdmin, s.listTokens},
		{del, "/v1/tokens/{id}", api.ScopeAdmin, s.revokeToken},
		{get, "/v1/audit", api.ScopeAdmin, s.listAudit},
		{post, "/v1/admin/sweep", api.ScopeAdmin, s.sweep},
		{post, "/v1/admin/rekey", api.ScopeAdmin, noQuery(s.rekey)},
		{post, "/v1/admin/prune-vectors", api.ScopeAdmin, s.pruneVectors},
		{get, "/v1/admin/permissions", api.ScopeAdmin, noQuery(s.getPermissions)},
		{put, "/v1/admin/permissions", api.ScopeAdmin, withBody(s.setPermissions)},
	}
}
