package rest

import (
	"encoding/json"
	"net/http"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/registry"
)

func (s *Server) listNamespaces(c *call, request page.Request) (any, error) {
	return s.Registry.Namespaces(c.caller, request)
}

func (s *Server) getNamespace(c *call) (any, error) {
	return s.Registry.Namespace(c.caller, c.pathParam("namespace"))
}

func (s *Server) putNamespace(c *call) (any, error) {
	var change api.NamespaceChange
	var execute executeFlag
	if err := c.decode(&change, param{"smoke", &execute}); err != nil {
		return nil, err
	}
	return s.Registry.PutNamespace(c.ctx, c.caller, c.pathParam("namespace"), change, bool(execute))
}

func (s *Server) getStorage(c *call) (any, error) {
	return s.Registry.Storage(c.ctx, c.caller, c.pathParam("namespace"))
}

func (s *Server) setStorageQuota(c *call, change api.StorageChange) (any, error) {
	return s.Registry.SetStorageQuota(c.ctx, c.caller, c.pathParam("namespace"), change.QuotaBytes)
}

func (s *Server) createToken(c *call) (any, error) {
	var request api.TokenRequest
	body, err := c.jsonBody("body", maxBody)
	if err == nil {
		err = jsonyaml.Decode(body, &request)
	}
	if err != nil {
		return nil, err
	}
	// The number 0 still means no limit, since it is what many clients send for a field that is not set.
	var written struct {
		ExpiresIn string `json:"expires_in"`
	}
	if json.Unmarshal(body, &written) == nil && written.ExpiresIn != "" && request.ExpiresIn == 0 {
		return nil, auth.ZeroLifetime()
	}
	c.status = http.StatusCreated
	c.w.Header().Set("Cache-Control", "no-store")
	return s.Auth.Create(c.ctx, c.caller, request)
}

func (s *Server) listTokens(c *call) (any, error) {
	var search string
	var request page.Request
	if err := c.readQuery(paging(&request, param{"q", &search})...); err != nil {
		return nil, err
	}
	return s.Auth.List(c.caller, search, request)
}

func (s *Server) revokeToken(c *call) (any, error) {
	var cascade bool
	if err := c.readQuery(param{"cascade", &cascade}); err != nil {
		return nil, err
	}
	return nil, s.Auth.Revoke(c.ctx, c.caller, c.pathParam("id"), cascade)
}

func (s *Server) listAudit(c *call) (any, error) {
	var query registry.AuditQuery
	var request page.Request
	err := c.readQuery(paging(&request,
		param{"namespace", &query.Namespace}, param{"skill", &query.Skill}, param{"action", &query.Action})...)
	if err != nil {
		return nil, err
	}
	return s.Registry.Audit(c.ctx, c.caller, query, request)
}

func (s *Server) getPermissions(c *call) (any, error) {
	return s.Registry.Permissions(c.caller)
}

func (s *Server) setPermissions(c *call, permissions api.Permissions) (any, error) {
	return s.Registry.SetPermissions(c.ctx, c.caller, permissions)
}
