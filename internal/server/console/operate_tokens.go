package console

import (
	"fmt"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/service/auth"
)

func (o operator) tokens(v *visit) (any, error) {
	found, err := o.Auth.List(v.Caller, v.field("q"), v.paging())
	return struct {
		listPage[api.Token]
		Scopes []api.Scope
	}{listPageOf(v, found), access.Scopes}, err
}

func (o operator) createToken(v *visit) (actionResult, error) {
	request := api.TokenRequest{Name: v.posted("name"), Namespaces: api.SplitList(v.posted("namespaces"))}
	request.Toolset = v.posted("toolset")
	for _, scope := range v.PostForm["scopes"] {
		request.Scopes = append(request.Scopes, api.Scope(scope))
	}
	if length := v.posted("expires_in"); length != "" {
		if err := request.ExpiresIn.UnmarshalText([]byte(length)); err != nil {
			return actionResult{}, api.Refuse(api.CodeInvalidRequest, api.Faultf("/expires_in", "invalid_duration", "%.200v", err))
		} else if request.ExpiresIn == 0 {
			return actionResult{}, auth.ZeroLifetime()
		}
	}
	token, err := o.Auth.Create(v.Context(), v.Caller, request)
	return actionResult{message: "The token " + token.Name + " is made.", secret: token.Token}, err
}

func (o operator) revokeToken(v *visit) (actionResult, error) {
	id := v.posted("id")
	if v.posted("cascade") != "" {
		return o.revokeCascade(v, id)
	}
	if !v.confirmed() {
		consequence := "Whoever holds it is refused within a second, and its schedules stop."
		if id == v.Caller.ID {
			consequence = "You signed in with it, so you will be signed out. " + consequence
		}
		return v.askToConfirm("Revoke", fmt.Sprintf("Revoke the token %s (%s)?", v.posted("label"), id), consequence)
	}
	return resultf("The token %s is revoked.", id), o.Auth.Revoke(v.Context(), v.Caller, id, false)
}

func (o operator) revokeCascade(v *visit, id string) (actionResult, error) {
	if !v.confirmed() {
		return v.askToConfirm("Revoke all", fmt.Sprintf("Revoke %s and every token that came from it?", id),
			"That includes the tokens that those made. Whoever holds one is refused within a second, and its schedules stop.")
	}
	return resultf("Every token that came from %s is revoked.", id), o.Auth.Revoke(v.Context(), v.Caller, id, true)
}
