package secrets

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

const maxCredentials = 100

// PutCredential stores the credential that a namespace's calls to one origin carry.
func (v *Vault) PutCredential(ctx context.Context, caller access.Caller, namespace string, request api.CredentialRequest) (api.Credential, error) {
	namespace, err := v.Catalog.Administered(ctx, caller, namespace)
	if err != nil {
		return api.Credential{}, err
	}
	secret, faults := readCredential(request)
	if err := api.Refuse(api.CodeInvalidRequest, faults...); err != nil {
		return api.Credential{}, err
	}
	if len(v.Keys) == 0 {
		return api.Credential{}, api.Problemf(api.CodeConflict, "credentials are stored only encrypted: start the hub with %s", KeyVariable)
	}
	secret = v.seal(namespace, secret)
	if stored := v.Catalog.Keyring(namespace).Secrets; len(stored) > maxCredentials &&
		!slices.ContainsFunc(stored, func(other postgres.Secret) bool { return other.Origin == secret.Origin }) {
		return api.Credential{}, api.Problemf(api.CodeConflict, "a namespace may store %d credentials: delete one first", maxCredentials)
	}
	return describe(secret), v.save(ctx, caller, namespace, "credential_set", secret)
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

// DeleteCredential deletes a namespace's credential for an origin.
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
		act := postgres.Act{Action: "credential_delete", Subject: skill.ID{Namespace: namespace}, Detail: map[string]any{"origin": origin}}
		return tx.Audit(ctx, caller, v.Now(), act)
	})
}

// SigningSecret returns a namespace's signing secret. With rotate, it replaces the secret first.
func (v *Vault) SigningSecret(ctx context.Context, caller access.Caller, namespace string, rotate bool) (api.SigningSecret, error) {
	namespace, err := v.Catalog.Administered(ctx, caller, namespace)
	if err != nil {
		return api.SigningSecret{}, err
	}
	stored := v.Catalog.Keyring(namespace).Secrets
	var secret postgres.Secret
	if at := slices.IndexFunc(stored, func(s postgres.Secret) bool { return s.Origin == "" }); at >= 0 && !rotate {
		secret = stored[at]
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
