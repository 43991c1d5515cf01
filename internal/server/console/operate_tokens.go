package console

import (
	"fmt"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

func (d desk) tokens(v *visit) (any, error) {
	found, err := d.Auth.List(v.Caller, v.paging())
	return struct {
		deskRows[api.Token]
		Scopes []api.Scope
	}{deskRowsOf(v, found), access.Scopes}, err
}

func (d desk) createToken(v *visit) (deskOutcome, error) {
	request := api.TokenRequest{Name: v.sent("name"), Namespaces: api.SplitList(v.sent("namespaces"))}
	for _, scope := range v.PostForm["scopes"] {
		request.Scopes = append(request.Scopes, api.Scope(scope))
	}
	if length := v.sent("expires_in"); length != "" {
		if err := request.ExpiresIn.UnmarshalText([]byte(length)); err != nil {
			return deskOutcome{}, api.Refuse(api.CodeInvalidRequest, api.Faultf("/expires_in", "invalid_duration", "%.200v", err))
		}
	}
	token, err := d.Auth.Create(v.Context(), v.Caller, request)
	return deskOutcome{said: "The token " + token.Name + " is made.", secret: token.Token}, err
}

func (d desk) revokeToken(v *visit) (deskOutcome, error) {
	id := v.sent("id")
	if !v.confirmed() {
		consequence := "Whoever holds it is refused within a second, and its schedules stop."
		if id == v.Caller.ID {
			consequence = "You signed in with it, so you will be signed out. " + consequence
		}
		return v.askFirst("Revoke", fmt.Sprintf("Revoke the token %s (%s)?", v.sent("label"), id), consequence)
	}
	return didf("The token %s is revoked.", id), d.Auth.Revoke(v.Context(), v.Caller, id)
}
