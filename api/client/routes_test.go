package client_test

import (
	"net/http"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
)

func errorOf[T any](_ T, err error) error { return err }

// The stand-in refuses each valid request with the name of its operation.
func TestRequestsFitTheirOperations(t *testing.T) {
	t.Parallel()
	document, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	require.NoError(t, err)
	document.Servers = nil
	router, err := legacy.NewRouter(document)
	require.NoError(t, err)
	hub, ctx := connect(t, func(w http.ResponseWriter, r *http.Request) {
		route, params, err := router.FindRoute(r)
		if !assert.NoError(t, err, r.RequestURI) {
			return
		}
		assert.NoError(t, openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
			Request: r, Route: route, PathParams: params,
			Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
		}))
		answer(w, http.StatusConflict, "application/problem+json", `{"code": "`+route.Operation.OperationID+`"}`)
	}), t.Context()

	for operation, err := range map[api.Code]error{
		"invokeSkill":         errorOf(hub.Invoke(ctx, "a", "b", "^1", api.GatewayRequest{Params: []byte(`{"n": 1}`)})),
		"invokeCapability":    errorOf(hub.InvokeCapability(ctx, "c", api.GatewayRequest{Namespaces: api.List{"a"}})),
		"listTasks":           errorOf(client.Collect(hub.Tasks(ctx))),
		"getTask":             errorOf(hub.Task(ctx, "t")),
		"followTask":          errorOf(hub.Wait(ctx, "t", nil)),
		"listCalls":           errorOf(client.Collect(hub.Calls(ctx, client.CallFilter{Skill: "a/b"}))),
		"setRollout":          errorOf(hub.SetRollout(ctx, "a", "b", api.RolloutChange{Version: "1.0.0", Percent: 5})),
		"abortRollout":        errorOf(hub.AbortRollout(ctx, "a", "b")),
		"getSignature":        errorOf(hub.Signature(ctx, "a", "b", "1.0.0")),
		"getArchive":          errorOf(hub.Archive(ctx, "a", "b", "1.0.0")),
		"getFile":             errorOf(hub.File(ctx, "a", "b", "1.0.0", "a #1?.md")),
		"releaseVersion":      errorOf(hub.Release(ctx, "a", "b", "1.0.0")),
		"listHolds":           errorOf(client.Collect(hub.Holds(ctx))),
		"listBindings":        errorOf(client.Collect(hub.Bindings(ctx))),
		"bindCapability":      errorOf(hub.Bind(ctx, "c", "a/b")),
		"unbindCapability":    hub.Unbind(ctx, "c"),
		"addKey":              errorOf(hub.AddKey(ctx, "a", "key")),
		"listKeys":            errorOf(client.Collect(hub.Keys(ctx, "a"))),
		"revokeKey":           hub.RevokeKey(ctx, "a", "k"),
		"setCredential":       errorOf(hub.SetCredential(ctx, "a", api.CredentialRequest{Origin: "http://127.0.0.1", Value: "v"})),
		"listCredentials":     errorOf(client.Collect(hub.Credentials(ctx, "a"))),
		"deleteCredential":    hub.DeleteCredential(ctx, "a", "http://127.0.0.1"),
		"getSigningSecret":    errorOf(hub.SigningSecret(ctx, "a")),
		"putHook":             errorOf(hub.SetHook(ctx, "h", api.Hook{Event: api.EventMessage, Action: api.Action{Type: api.ActionDeny}})),
		"getHook":             errorOf(hub.Hook(ctx, "a:b:c")),
		"listHooks":           errorOf(client.Collect(hub.Hooks(ctx))),
		"deleteHook":          hub.DeleteHook(ctx, "h"),
		"postEvent":           errorOf(hub.Event(ctx, api.EventMessage, api.EventRequest{Params: []byte(`{"text": "hi"}`)})),
		"listApprovals":       errorOf(client.Collect(hub.Approvals(ctx, api.ApprovalPending))),
		"getApproval":         errorOf(hub.Approval(ctx, "t")),
		"decideApproval":      errorOf(hub.Decide(ctx, "t", api.Decision{Decision: api.DecisionReject, Reason: "no"})),
		"setTrust":            errorOf(hub.SetTrust(ctx, "a", "b", "1.0.0", api.Trust{Level: api.TrustWritable, Folders: []string{"f"}})),
		"putToolset":          errorOf(hub.PutToolset(ctx, "a", "b", api.ToolsetSettings{Skills: api.List{"a/c"}})),
		"getToolset":          errorOf(hub.Toolset(ctx, "a", "b")),
		"listToolsets":        errorOf(client.Collect(hub.Toolsets(ctx, "a"))),
		"listAllToolsets":     errorOf(client.Collect(hub.Toolsets(ctx, ""))),
		"deleteToolset":       hub.DeleteToolset(ctx, "a", "b"),
		"listTools":           errorOf(client.Collect(hub.Tools(ctx, "a", "b", api.FormatGemini))),
		"getTool":             errorOf(hub.Tool(ctx, "a__b")),
		"invokeTool":          errorOf(hub.InvokeTool(ctx, "a__b", "^1", api.GatewayRequest{Params: []byte(`{"n": 1}`)})),
		"forgetLearned":       hub.ForgetLearned(ctx, "a", "b"),
		"listUnmetSearches":   errorOf(client.Collect(hub.UnmetSearches(ctx))),
		"eraseSearches":       hub.EraseSearchesOf(ctx, "c"),
		"rotateSigningSecret": errorOf(hub.RotateSigningSecret(ctx, "a")),
	} {
		assert.Equal(t, operation, api.CodeOf(err))
	}
}
