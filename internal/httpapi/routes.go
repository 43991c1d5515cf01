package httpapi

import (
	"net/http"

	"skillshub/api"
)

// route is one operation. answer returns a value to send as JSON, a raw reply,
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
)

func (s *Server) routes() []route {
	const (
		get, post, put, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete

		skill   = "/v1/skills/{namespace}/{name}"
		version = skill + "/versions/{version}"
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

		{post, "/v1/usage", api.ScopeRead, s.reportUsage},

		{get, "/v1/namespaces", anyone, s.listNamespaces},
		{get, "/v1/namespaces/{namespace}", anyone, s.getNamespace},
		{put, "/v1/namespaces/{namespace}", api.ScopeAdmin, s.putNamespace},
		{post, "/v1/tokens", api.ScopeAdmin, s.createToken},
		{get, "/v1/tokens", api.ScopeAdmin, s.listTokens},
		{del, "/v1/tokens/{id}", api.ScopeAdmin, s.revokeToken},
		{get, "/v1/audit", api.ScopeAdmin, s.listAudit},
		{post, "/v1/admin/sweep", api.ScopeAdmin, s.sweep},
		{get, "/v1/admin/permissions", api.ScopeAdmin, s.getPermissions},
		{put, "/v1/admin/permissions", api.ScopeAdmin, s.setPermissions},
	}
}
