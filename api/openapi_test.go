package api_test

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func loadOpenAPI(t *testing.T) *openapi3.T {
	t.Helper()
	t.Parallel()
	document, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	require.NoError(t, err)
	return document
}

func TestOpenAPIIsValid(t *testing.T) {
	require.NoError(t, loadOpenAPI(t).Validate(t.Context()))
}

func TestOpenAPIMatchesTheWireTypes(t *testing.T) {
	schemas := loadOpenAPI(t).Components.Schemas
	types := map[string]any{
		"SkillPage": api.Page[api.Skill]{}, "VersionPage": api.Page[api.Version]{},
		"TokenPage": api.Page[api.Token]{}, "DependentPage": api.Page[api.Dependent]{},
		"AuditPage": api.Page[api.AuditEntry]{}, "NamespacePage": api.Page[api.Namespace]{},
		"CallPage": api.Page[api.Call]{}, "BindingPage": api.Page[api.Binding]{},
		"HookPage": api.Page[api.Hook]{}, "ApprovalPage": api.Page[api.Approval]{}, "Task": api.Task{}, "TaskPage": api.Page[api.Task]{},
		"SchedulePage": api.Page[api.Schedule]{}, "RunPage": api.Page[api.Run]{}, "PluginPage": api.Page[api.Plugin]{},
		"SourcePage": api.Page[api.Source]{}, "ToolsetPage": api.Page[api.Toolset]{}, "UnmetSearchPage": api.Page[api.UnmetSearch]{},
		"KeyPage": api.Page[api.Key]{}, "CredentialPage": api.Page[api.Credential]{},
	}
	for _, value := range []any{
		api.Published{}, api.Smoke{}, api.Skill{}, api.Health{}, api.Version{}, api.Resolution{}, api.Pin{},
		api.Dependent{}, api.StateChange{}, api.EndpointChange{}, api.DiscoverRequest{}, api.Discovery{}, api.Hit{},
		api.Namespace{}, api.NamespaceChange{}, api.TokenRequest{}, api.Token{}, api.Permissions{}, api.AuditEntry{},
		api.Rekey{}, api.StoredSecret{}, api.VectorPrune{}, api.ModelVectors{},
		api.UsageReport{}, api.ReportedCall{}, api.UsageReceipt{}, api.SweepRequest{}, api.Sweep{},
		api.Transition{}, api.Notice{}, api.Problem{}, api.Fault{},
		api.Explanation{}, api.MatchedWord{}, api.Correction{}, api.Factor{}, api.Why{},
		api.GatewayRequest{}, api.GatewayReply{}, api.ServedBy{}, api.Attempt{}, api.Call{}, api.RolloutChange{},
		api.Rollout{}, api.Binding{}, api.KeyRequest{}, api.Key{}, api.Signature{}, api.CredentialRequest{},
		api.Credential{}, api.SigningSecret{}, api.File{}, api.Finding{},
		api.Hook{}, api.Action{}, api.Event{}, api.EventSkill{}, api.EventCaller{}, api.EventFailure{}, api.EventRequest{}, api.Verdict{},
		api.ApprovalOutcome{},
		api.Approval{}, api.Decision{}, api.Trust{}, api.Schedule{}, api.Notify{}, api.Run{}, api.Plugin{}, api.PluginVersion{}, api.Activation{},
		api.SourceSettings{}, api.Source{}, api.SyncOutcome{}, api.Sync{}, api.SourceChange{}, api.UpstreamChange{}, api.AffectedCaller{},
		api.Usage{}, api.CallerUsage{}, api.RecentError{}, api.Warning{}, api.Affected{},
		api.OAuthClient{}, api.Drift{}, api.UnmetSearch{},
		api.ToolsetSettings{}, api.Toolset{}, api.ToolsetMember{}, api.ToolList{},
	} {
		types[reflect.TypeOf(value).Name()] = value
	}
	for name, value := range types {
		require.Contains(t, schemas, name)
		schema, fields := schemas[name].Value, jsonFields(value)
		assert.Equal(t, new(false), schema.AdditionalProperties.Has, "%s is closed", name)
		require.ElementsMatch(t, slices.Collect(maps.Keys(fields)), slices.Collect(maps.Keys(schema.Properties)), name)
		for key, field := range fields {
			property, always := schema.Properties[key].Value, !strings.Contains(field.Tag.Get("json"), ",omit")
			assert.Equal(t, always, slices.Contains(schema.Required, key), "%s.%s is required", name, key)
			if property.Type != nil {
				assert.Equal(t, always && field.Type.Kind() == reflect.Pointer, property.Nullable, "%s.%s is nullable", name, key)
				assert.Equal(t, []string{jsonType(field.Type)}, property.Type.Slice(), "%s.%s", name, key)
			}
		}
	}
}

func TestOpenAPIMatchesTheURLParameters(t *testing.T) {
	paths := loadOpenAPI(t).Paths
	for operation, options := range map[*openapi3.Operation]any{
		paths.Value("/v1/skills").Post:         api.PublishOptions{},
		paths.Value("/v1/skills/discover").Get: api.DiscoverRequest{},
	} {
		var names []string
		for _, parameter := range operation.Parameters {
			if parameter.Value.In == openapi3.ParameterInQuery {
				names = append(names, parameter.Value.Name)
			}
		}
		assert.ElementsMatch(t, slices.Collect(maps.Keys(jsonFields(options))), names)
	}
}

func TestOpenAPIListsEveryCode(t *testing.T) {
	documented := loadOpenAPI(t).Components.Schemas["Code"].Value.Enum
	source, err := os.ReadFile("codes.go")
	require.NoError(t, err)
	var declared []any
	for _, match := range regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(string(source), -1) {
		declared = append(declared, match[1])
		assert.NotZero(t, api.Code(match[1]).Status(), match[1])
	}
	assert.ElementsMatch(t, declared, documented)
}

func TestOpenAPIListsEveryKind(t *testing.T) {
	var declared []any
	for _, kind := range api.Kinds() {
		declared = append(declared, string(kind))
	}
	assert.ElementsMatch(t, declared, loadOpenAPI(t).Components.Schemas["Kind"].Value.Enum)
}

func jsonFields(value any) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field
		}
	}
	return fields
}

func jsonType(goType reflect.Type) string {
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		return jsonType(goType.Elem())
	case kind == reflect.String, goType.String() == "time.Time":
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Int, kind == reflect.Int64:
		return "integer"
	case kind == reflect.Float64:
		return "number"
	case kind == reflect.Slice && goType.Elem().Kind() != reflect.Uint8:
		return "array"
	}
	return "object"
}
