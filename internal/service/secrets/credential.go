package secrets

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
)

const (
	maxValue = 8 << 10
	maxName  = 300
)

// These stand in a secret's Header for the other kinds of credential. No header can have such a name,
// so a replica that does not know them fails the call, and never sends the secret in the wrong place.
const (
	queryPrefix = "?"
	oauthClient = "@oauth"
)

// reservedHeaders holds the prefixes of the headers that the invoke protocol, or HTTP itself, needs.
var reservedHeaders = []string{
	"accept", "connection", "content-", "expect", "host", "keep-alive", "proxy-", "skillshub-",
	"trace", "trailer", "transfer-", "upgrade", "webhook-",
}

// readCredential returns the secret to store. Its faults never quote a value, or the origin, which may hold a password.
func readCredential(request api.CredentialRequest) (secret postgres.Secret, faults []api.Fault) {
	add := func(pointer, code, format string, args ...any) {
		faults = append(faults, api.Faultf(pointer, code, format, args...))
	}
	parsed, err := url.Parse(request.Origin)
	onlyOrigin := err == nil && parsed.User == nil && strings.Trim(parsed.Path, "/")+parsed.RawQuery == ""
	if secret.Origin = Origin(request.Origin); !onlyOrigin || len(request.Origin) > maxName || secret.Origin == "" {
		add("/origin", "invalid_origin", `the origin must be a scheme, a host and perhaps a port, such as "https://skills.example.com"`)
	}

	header, value := strings.TrimSpace(request.Header), strings.TrimSpace(request.Value)
	switch client := request.OAuth; {
	case client != nil && header+request.Query+value != "", request.Query != "" && header != "":
		add("", "contradicts", "give a value with a header or a query key, or give oauth alone")
	case client != nil:
		if Origin(client.TokenURL) == "" || client.ClientID == "" || client.ClientSecret == "" {
			add("/oauth", "invalid_value", "oauth needs an http or https token_url, a client_id and a client_secret")
		}
		encoded, _ := json.Marshal(client) // strings always encode
		secret.Header, value = oauthClient, string(encoded)
	case request.Query != "":
		if secret.Header = queryPrefix + request.Query; len(request.Query) > maxName || strings.ContainsFunc(request.Query, unicode.IsControl) {
			add("/query", "invalid_name", "the query key must be one line of at most %d bytes, such as api_key", maxName)
		}
	default:
		secret.Header = http.CanonicalHeaderKey(cmp.Or(header, "Authorization"))
		reserved := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(secret.Header), prefix) }
		if slices.ContainsFunc(reservedHeaders, reserved) || len(secret.Header) > maxName || !httpguts.ValidHeaderFieldName(secret.Header) {
			add("/header", "invalid_header", "the header's name is invalid or reserved: use one such as Authorization or X-Api-Key")
		}
	}
	if secret.Value = []byte(value); value == "" || len(value) > maxValue || !httpguts.ValidHeaderFieldValue(value) {
		add("/value", "invalid_value", "the value must be one line of 1 to %d bytes", maxValue)
	}
	return secret, faults
}

func describe(secret postgres.Secret) api.Credential {
	described := api.Credential{Origin: secret.Origin, Header: secret.Header, UpdatedAt: secret.UpdatedAt}
	if key, inQuery := strings.CutPrefix(secret.Header, queryPrefix); inQuery {
		described.Header, described.Query = "", key
	} else if secret.Header == oauthClient {
		described.Header, described.OAuth = "Authorization", true
	}
	return described
}

// addCredential gives an identity a credential, whose value has been decrypted.
func addCredential(identity *outbound.Identity, secret postgres.Secret, value string) {
	if described := describe(secret); described.OAuth {
		identity.OAuth = value
	} else {
		identity.Header, identity.Query, identity.Value = described.Header, described.Query, value
	}
}
