package rest

import (
	"encoding/base64"
	"net/http"

	"skillshub/api"
	"skillshub/internal/domain/page"
)

// signature returns the signature file in a publish request's header, or nil.
func (c *call) signature() ([]byte, error) {
	header := c.Header.Get(api.HeaderSignature)
	if header == "" {
		return nil, nil
	}
	file, err := base64.StdEncoding.DecodeString(header)
	if err != nil {
		return nil, api.Refuse(api.CodeSignatureInvalid, api.Faultf("/"+api.HeaderSignature, "invalid",
			"the header is not base64: send the whole .sig file, encoded on one line, as `base64 -w0` does"))
	}
	return file, nil
}

func (s *Server) getSignature(c *call) (any, error) {
	content, err := s.Browse.Content(c.ctx, c.caller, c.skill(), c.pathParam("version"))
	if err == nil && content.Signature == nil {
		err = api.Problemf(api.CodeNotFound, "this version is not signed: publish the same bytes again with a signature to sign it")
	}
	return raw{"text/plain; charset=utf-8", content.Signature}, err
}

func (s *Server) addKey(c *call, request api.KeyRequest) (any, error) {
	c.status = http.StatusCreated
	return s.Registry.AddKey(c.ctx, c.caller, c.pathParam("namespace"), request)
}

func (s *Server) listKeys(c *call, request page.Request) (any, error) {
	return s.Registry.Keys(c.ctx, c.caller, c.pathParam("namespace"), request)
}

func (s *Server) revokeKey(c *call) (any, error) {
	return nil, s.Registry.RevokeKey(c.ctx, c.caller, c.pathParam("namespace"), c.pathParam("id"))
}

func (s *Server) putCredential(c *call, request api.CredentialRequest) (any, error) {
	return s.Vault.PutCredential(c.ctx, c.caller, c.pathParam("namespace"), request)
}

func (s *Server) listCredentials(c *call, request page.Request) (any, error) {
	return s.Vault.Credentials(c.ctx, c.caller, c.pathParam("namespace"), request)
}

func (s *Server) deleteCredential(c *call) (any, error) {
	var origin string
	if err := c.readQuery(param{"origin", &origin}); err != nil {
		return nil, err
	}
	return nil, s.Vault.DeleteCredential(c.ctx, c.caller, c.pathParam("namespace"), origin)
}

func (s *Server) signingSecret(c *call) (any, error) {
	c.w.Header().Set("Cache-Control", "no-store")
	return s.Vault.SigningSecret(c.ctx, c.caller, c.pathParam("namespace"), c.Method == http.MethodPost)
}
