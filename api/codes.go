package api

import "net/http"

// Code is the stable name of a kind of error. Programs branch on it.
type Code string

// The codes that the hub answers with.
const (
	CodeMalformed            Code = "MALFORMED"
	CodeUnauthorized         Code = "UNAUTHORIZED"
	CodeForbidden            Code = "FORBIDDEN"
	CodeNotFound             Code = "NOT_FOUND"
	CodeNoMatchingVersion    Code = "NO_MATCHING_VERSION"
	CodeMethodNotAllowed     Code = "METHOD_NOT_ALLOWED"
	CodeConflict             Code = "CONFLICT"
	CodeVersionExists        Code = "VERSION_EXISTS"
	CodeSkillRetired         Code = "SKILL_RETIRED"
	CodeTooLarge             Code = "TOO_LARGE"
	CodeInvalidRequest       Code = "INVALID_REQUEST"
	CodeInvalidManifest      Code = "INVALID_MANIFEST"
	CodeEndpointRequired     Code = "ENDPOINT_REQUIRED"
	CodePermissionNotAllowed Code = "PERMISSION_NOT_ALLOWED"
	CodeDependencyUnresolved Code = "DEPENDENCY_UNRESOLVED"
	CodeBreakingChange       Code = "BREAKING_CHANGE"
	CodeSmokeFailed          Code = "SMOKE_FAILED"
	CodeSmokeWouldAct        Code = "SMOKE_WOULD_ACT"
	CodeRateLimited          Code = "RATE_LIMITED"
	CodeInternal             Code = "INTERNAL"
	CodeUnavailable          Code = "UNAVAILABLE"
	CodeInvalidParam         Code = "INVALID_PARAM"
	CodeSkillTimeout         Code = "SKILL_TIMEOUT"
	CodeSignatureInvalid     Code = "SIGNATURE_INVALID"
	CodeNoProvider           Code = "NO_PROVIDER"
	CodeRequestIDReused      Code = "REQUEST_ID_REUSED"
	CodeDepthExceeded        Code = "DEPTH_EXCEEDED"
	CodeSkillBusy            Code = "SKILL_BUSY"
	CodeSkillUnreachable     Code = "SKILL_UNREACHABLE"
	CodeCircuitOpen          Code = "CIRCUIT_OPEN"
	CodeBadReply             Code = "BAD_REPLY"
	CodeBadOutput            Code = "BAD_OUTPUT"
	CodeOutcomeUnknown       Code = "OUTCOME_UNKNOWN"
	CodeFallbackPrompt       Code = "FALLBACK_PROMPT"
	CodeInvalidPackage       Code = "INVALID_PACKAGE"
	CodeVersionHeld          Code = "VERSION_HELD"
	CodeNotInvokable         Code = "NOT_INVOKABLE"
	CodeDenied               Code = "DENIED"
	CodeQuotaExceeded        Code = "QUOTA_EXCEEDED"
	CodeHookFailed           Code = "HOOK_FAILED"
	CodeApprovalExpired      Code = "APPROVAL_EXPIRED"
	CodeInvalidPlugin        Code = "INVALID_PLUGIN"
	CodeSkillRefused         Code = "SKILL_REFUSED"
	CodeSourceFailed         Code = "SOURCE_FAILED"
	CodeUpstreamChanged      Code = "UPSTREAM_CHANGED"
	CodeUpstreamRefused      Code = "UPSTREAM_REFUSED"
	CodeToolError            Code = "TOOL_ERROR"
	CodeInputRequired        Code = "INPUT_REQUIRED"
	CodePreconditionFailed   Code = "PRECONDITION_FAILED"
)

var codes = map[Code]struct {
	status int
	title  string
}{
	CodeMalformed:            {http.StatusBadRequest, "The request cannot be read"},
	CodeUnauthorized:         {http.StatusUnauthorized, "A valid token is needed"},
	CodeForbidden:            {http.StatusForbidden, "The token does not allow this"},
	CodeNotFound:             {http.StatusNotFound, "Not found"},
	CodeNoMatchingVersion:    {http.StatusNotFound, "No version matches"},
	CodeMethodNotAllowed:     {http.StatusMethodNotAllowed, "The route does not take this method"},
	CodeConflict:             {http.StatusConflict, "The request conflicts with the present state"},
	CodeVersionExists:        {http.StatusConflict, "The version is taken"},
	CodePreconditionFailed:   {http.StatusPreconditionFailed, "It is not as you last saw it"},
	CodeSkillRetired:         {http.StatusGone, "The skill is retired"},
	CodeTooLarge:             {http.StatusRequestEntityTooLarge, "The request is too large"},
	CodeInvalidRequest:       {http.StatusUnprocessableEntity, "The request is not valid"},
	CodeInvalidManifest:      {http.StatusUnprocessableEntity, "The manifest is not valid"},
	CodeEndpointRequired:     {http.StatusUnprocessableEntity, "The skill has no endpoint"},
	CodePermissionNotAllowed: {http.StatusUnprocessableEntity, "A permission is not on the allowlist"},
	CodeDependencyUnresolved: {http.StatusUnprocessableEntity, "A dependency cannot be resolved"},
	CodeBreakingChange:       {http.StatusUnprocessableEntity, "The version would break its callers"},
	CodeSmokeFailed:          {http.StatusUnprocessableEntity, "The smoke invoke failed"},
	CodeSmokeWouldAct:        {http.StatusUnprocessableEntity, "The smoke invoke could really act"},
	CodeRateLimited:          {http.StatusTooManyRequests, "Too many requests"},
	CodeInternal:             {http.StatusInternalServerError, "The hub failed"},
	CodeUnavailable:          {http.StatusServiceUnavailable, "The hub cannot do this now"},
	CodeInvalidParam:         {http.StatusBadRequest, "The params do not fit the skill"},
	CodeSkillTimeout:         {http.StatusGatewayTimeout, "The skill did not answer in time"},
	CodeSignatureInvalid:     {http.StatusUnprocessableEntity, "The signature is missing or not valid"},
	CodeNoProvider:           {http.StatusNotFound, "No skill provides the capability"},
	CodeRequestIDReused:      {http.StatusConflict, "The request_id was used with other params"},
	CodeDepthExceeded:        {http.StatusUnprocessableEntity, "Skills have called each other too deeply"},
	CodeSkillBusy:            {http.StatusTooManyRequests, "The skill has all the calls that it may have at once"},
	CodeSkillRefused:         {http.StatusUnprocessableEntity, "The skill refused the call with an HTTP error"},
	CodeSkillUnreachable:     {http.StatusBadGateway, "The skill cannot be reached"},
	CodeCircuitOpen:          {http.StatusBadGateway, "The skill keeps failing, and is left alone for a moment"},
	CodeBadReply:             {http.StatusBadGateway, "The skill did not answer with an envelope"},
	CodeBadOutput:            {http.StatusBadGateway, "The skill's result does not fit its schema"},
	CodeOutcomeUnknown:       {http.StatusBadGateway, "The call may or may not have acted"},
	CodeFallbackPrompt:       {http.StatusBadGateway, "No skill could serve the call, so here is a prompt"},
	CodeInvalidPackage:       {http.StatusUnprocessableEntity, "The package is not valid"},
	CodeVersionHeld:          {http.StatusForbidden, "The version is held until an admin releases it"},
	CodeNotInvokable:         {http.StatusUnprocessableEntity, "The skill can be installed, but not called"},
	CodeDenied:               {http.StatusForbidden, "A hook or an approver denied the call"},
	CodeQuotaExceeded:        {http.StatusTooManyRequests, "The call is over a quota"},
	CodeHookFailed:           {http.StatusServiceUnavailable, "A hook that guards the call is broken"},
	CodeApprovalExpired:      {http.StatusGone, "Nobody decided the parked call in time"},
	CodeInvalidPlugin:        {http.StatusUnprocessableEntity, "The plugin is not valid"},
	CodeSourceFailed:         {http.StatusUnprocessableEntity, "The source cannot be read"},
	CodeUpstreamChanged:      {http.StatusConflict, "The imported tool has changed since that version"},
	CodeUpstreamRefused:      {http.StatusUnprocessableEntity, "The service refused the call"},
	CodeToolError:            {http.StatusUnprocessableEntity, "The tool reported an error"},
	CodeInputRequired:        {http.StatusUnprocessableEntity, "The tool needs an answer from a person"},
}

// Status returns the HTTP status that the code is sent with, or 0 for a code
// that is not the hub's.
func (c Code) Status() int { return codes[c].status }

// Title returns the code's fixed summary.
func (c Code) Title() string { return codes[c].title }
