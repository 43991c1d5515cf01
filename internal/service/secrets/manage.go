package secrets

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

const (
	maxValue       = 8 << 10
	maxName        = 300
	maxCredentials = 100
)

// ownHeaders begins each header that the protocol, or HTTP itself, needs.
var ownHeaders = []string{
	"accept", "connection", "content-", "expect", "host", "keep-alive", "proxy-", "skillshub-",
	"trace", "trailer", "transfer-", "upgrade", "webhook-",
}

// PutCredential stores the header that a namespace's calls to one origin carry.
func (v *Vault) PutCredential(ctx context.Context, caller access.Caller, namespace string, request api.CredentialRequest) (api.Credential, error) {
	namespace, err := v.Catalog.Administered(ctx, caller, namespace)
	if err != nil {
		return api.Credential{}, err
	}
	request.Header = http.CanonicalHeaderKey(cmp.Or(strings.TrimSpace(request.Header), "Authorization"))
	request.Value = strings.TrimSpace(request.Value)
	if err := api.Refuse(api.CodeInvalidRequest, checkCredential(request)...); err != nil {
		return api.Credential{}, err
	}
	if len(v.Keys) == 0 {
		return api.Credential{}, api.Problemf(api.CodeConflict, "credentials are stored only encrypted: start the hub with %s", KeyVariable)
	}
	secret := v.seal(namespace, postgres.Secret{Origin: Origin(request.Origin), Header: request.Header, Value: []byte(request.Value)})
	if held := v.Catalog.Keyring(namespace).Secrets; len(held) > maxCredentials &&
		!slices.ContainsFunc(held, func(other postgres.Secret) bool { return other.Origin == secret.Origin }) {
		return api.Credential{}, api.Problemf(api.CodeConflict, "a namespace may store %d credentials: delete one first", maxCredentials)
	}
	return describe(secret), v.save(ctx, caller, namespace, "credential_set", secret)
}

// checkCredential never repeats the value, nor an origin that may hold a password.
func checkCredential(request api.CredentialRequest) (faults []api.Fault) {
	parsed, err := url.Parse(request.Origin)
	if err != nil || len(request.Origin) > maxName || Origin(request.Origin) == "" || parsed.User != nil || strings.Trim(parsed.Path, "/")+parsed.RawQuery != "" {
		faults = append(faults, api.Faultf("/origin", "invalid_origin", `the origin must be a scheme, a host and perhaps a port, such as "https://skills.example.com"`))
	}
	taken := slices.ContainsFunc(ownHeaders, func(own string) bool { return strings.HasPrefix(strings.ToLower(request.Header), own) })
	if taken || len(request.Header) > maxName || !httpguts.ValidHeaderFieldName(request.Header) {
		faults = append(faults, api.Faultf("/header", "invalid_header", "the header is not a name that is free for a credential: use one such as Authorization or X-Api-Key"))
	}
	if request.Value == "" || len(request.Value) > maxValue || !httpguts.ValidHeaderFieldValue(request.Value) {
		faults = append(faults, api.Faultf("/value", "invalid_value", "the value must be one line of 1 to %d bytes", maxValue))
	}
	return faults
}

// Credentials pages through a namespace's credentials, without their values.
func (v *Vault) Credentials(ctx context.Context, caller access.Caller, namespace string, request page.Request) (api.Page[api.Credential], error) {
	if _, err := v.Catalog.Administered(ctx, caller, namespace); err != nil {
		return api.Page[api.Credential]{}, err
	}
	credentials := map[string]api.Credential{}
	for _, secret := range v.Catalog.Keyring(namespace).Secrets {
		if secret.Origin != "" {
			credentials[url.QueryEscape(secret.Origin)] = describe(secret)
		}
	}
	return page.Of(request, "credentials", credentials)
}

// DeleteCredential forgets the header for an origin.
func (v *Vault) DeleteCredential(ctx context.Context, caller access.Caller, namespace, origin string) error {
	namespace, err := v.Catalog.Administered(ctx, caller, namespace)
	if err != nil {
		return err
	}
	if origin = Origin(origin); origin == "" {
		return api.Refuse(api.CodeMalformed, api.Faultf("/origin", "invalid_origin", "name the credential by its origin, as in ?origin=https://skills.example.com"))
	}
	return v.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if deleted, err := tx.DeleteSecret(ctx, namespace, origin); err != nil || !deleted {
			return cmp.Or(err, error(api.Problemf(api.CodeNotFound, "%s has no credential for %.300q", namespace, origin)))
		}
		return tx.Audit(ctx, caller, v.Now(), postgres.Act{Action: "credential_delete", Subject: skill.ID{Namespace: namespace}, Detail: map[string]any{"origin": origin}})
	})
}

// SigningSecret returns a namespace's secret, after making a new one if asked to.
func (v *Vault) SigningSecret(ctx context.Context, caller access.Caller, namespace string, rotate bool) (api.SigningSecret, error) {
	namespace, err := v.Catalog.Administered(ctx, caller, namespace)
	if err != nil {
		return api.SigningSecret{}, err
	}
	held := v.Catalog.Keyring(namespace).Secrets
	var secret postgres.Secret
	if at := slices.IndexFunc(held, func(s postgres.Secret) bool { return s.Origin == "" }); at >= 0 && !rotate {
		secret = held[at]
	} else {
		secret = v.NewSigningSecret(namespace)
		if err := v.save(ctx, caller, namespace, "signing_secret_rotate", secret); err != nil {
			return api.SigningSecret{}, err
		}
	}
	value, err := v.open(namespace, secret)
	return api.SigningSecret{Secret: showSecret(value)}, err
}

func (v *Vault) save(ctx context.Context, caller access.Caller, namespace, action string, secret postgres.Secret) error {
	act := postgres.Act{Action: action, Subject: skill.ID{Namespace: namespace}}
	if secret.Origin != "" {
		act.Detail = map[string]any{"origin": secret.Origin, "header": secret.Header}
	}
	return v.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.SaveSecret(ctx, namespace, secret); err != nil {
			return err
		}
		return tx.Audit(ctx, caller, v.Now(), act)
	})
}

func describe(secret postgres.Secret) api.Credential {
	return api.Credential{Origin: secret.Origin, Header: secret.Header, UpdatedAt: secret.UpdatedAt}
}
