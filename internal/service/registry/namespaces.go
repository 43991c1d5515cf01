package registry

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

const maxURL, maxDescription, maxContact = 2048, 1000, 200

// Namespace returns a namespace that the caller may see.
func (s *Service) Namespace(caller access.Caller, name string) (api.Namespace, error) {
	namespace := s.Catalog.Namespace(name)
	if namespace == nil || !caller.Sees(namespace) {
		return api.Namespace{}, api.Problemf(api.CodeNotFound, "there is no namespace %.70q: publish into it, or PUT it, to make it", name)
	}
	return redactNamespace(caller, namespace), nil
}

// Namespaces pages through the namespaces that the caller may see.
func (s *Service) Namespaces(caller access.Caller, request page.Request) (api.Page[api.Namespace], error) {
	visible := map[string]api.Namespace{}
	for key, namespace := range s.Catalog.Namespaces() {
		if caller.Sees(namespace) {
			visible[key] = redactNamespace(caller, namespace)
		}
	}
	return page.Of(request, "namespaces", visible)
}

// redactNamespace shows only admins the settings that may hold secrets or private names.
func redactNamespace(caller access.Caller, namespace *api.Namespace) api.Namespace {
	if caller.Can(api.ScopeAdmin, namespace.Name) {
		return *namespace
	}
	return api.Namespace{
		Name: namespace.Name, Visibility: namespace.Visibility, RequireSignature: namespace.RequireSignature, Trusts: []string{},
		Description: namespace.Description, Contact: namespace.Contact,
	}
}

// PutNamespace makes a namespace, or sets the fields that are given.
func (s *Service) PutNamespace(ctx context.Context, caller access.Caller, name string, change api.NamespaceChange, execute bool) (api.Namespace, error) {
	name = strings.ToLower(name)
	if err := caller.RequireIn(api.ScopeAdmin, name); err != nil {
		return api.Namespace{}, err
	}
	if err := api.Refuse(api.CodeInvalidRequest, checkNamespaceChange(name, change)...); err != nil {
		return api.Namespace{}, err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return api.Namespace{}, err
	}
	tested, err := s.testBaseURL(ctx, name, change.BaseURL, execute)
	if err != nil {
		return api.Namespace{}, err
	}

	var namespace *api.Namespace
	err = s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if err := tx.Lock(ctx, postgres.LockGraph); err != nil {
			return err
		}
		if namespace, err = tx.LockNamespace(ctx, name); err != nil {
			return err
		}
		// With both locks held, no publish can change what the checks below read.
		if err := s.Catalog.Sync(ctx); err != nil {
			return err
		}
		if namespace == nil {
			if err := api.Refuse(api.CodeInvalidRequest, s.checkLookAlike(caller, "/namespace", name)...); err != nil {
				return err
			}
			if namespace, err = s.createNamespace(ctx, tx, caller, name); err != nil {
				return err
			}
		}
		return s.changeNamespace(ctx, tx, caller, namespace, change, tested)
	})
	if err != nil {
		return api.Namespace{}, err
	}
	return *namespace, nil
}

func (s *Service) changeNamespace(ctx context.Context, tx *postgres.Tx, caller access.Caller, namespace *api.Namespace, change api.NamespaceChange, tested map[string]bool) error {
	detail := map[string]any{}
	if setIfGiven(&namespace.Visibility, change.Visibility) {
		detail["visibility"] = namespace.Visibility
		if err := s.checkVisibility(caller, namespace); err != nil {
			return err
		}
	}
	if setIfGiven(&namespace.BaseURL, change.BaseURL) {
		detail["base_url"] = namespace.BaseURL
		if err := s.moveToBaseURL(ctx, tx, namespace, tested); err != nil {
			return err
		}
	}
	if setIfGiven(&namespace.RequireSignature, change.RequireSignature) {
		detail["require_signature"] = namespace.RequireSignature
	}
	if setIfGiven(&namespace.NotifyURL, change.NotifyURL) {
		// A webhook's URL is often its secret.
		detail["notify_url"] = "changed"
	}
	if setIfGiven(&namespace.Description, change.Description) {
		detail["description"] = namespace.Description
	}
	if setIfGiven(&namespace.Contact, change.Contact) {
		detail["contact"] = namespace.Contact
	}
	if change.NotifyURL != nil {
		if err := tx.ResumeWebhooks(ctx, skill.Fold(namespace.Name)); err != nil {
			return err
		}
	}
	if change.Trusts != nil {
		namespace.Trusts, detail["trusts"] = *change.Trusts, *change.Trusts
	}
	if err := tx.SaveNamespace(ctx, namespace); err != nil {
		return err
	}
	return tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: "namespace_change", Subject: skill.ID{Namespace: namespace.Name}, Detail: detail})
}

// setIfGiven sets a field unless given is nil, and reports whether the field changed.
func setIfGiven[T comparable](field, given *T) bool {
	if given == nil || *given == *field {
		return false
	}
	*field = *given
	return true
}

func checkNamespaceChange(name string, change api.NamespaceChange) (faults []api.Fault) {
	if err := skill.CheckNamespace(name); err != nil {
		faults = oneFault("/namespace", "invalid_name", "%v", err)
	}
	if v := change.Visibility; v != nil && *v != api.Public && *v != api.Private {
		faults = append(faults, api.Faultf("/visibility", "enum", `visibility is %.70q: give "public" or "private"`, *v))
	}
	if change.BaseURL != nil && *change.BaseURL != "" {
		if err := manifest.CheckEndpoint(*change.BaseURL); err != nil {
			faults = append(faults, api.Faultf("/base_url", "invalid_endpoint", "%v", err))
		}
	}
	if change.NotifyURL != nil && *change.NotifyURL != "" && !isWebURL(*change.NotifyURL) {
		faults = append(faults, api.Faultf("/notify_url", "invalid_url", "notify_url must be an http or https URL of at most %d bytes, or empty for none", maxURL))
	}
	if change.Trusts != nil {
		faults = append(faults, access.Patterns(*change.Trusts).Check("/trusts")...)
	}
	return slices.Concat(faults,
		checkLine("description", change.Description, maxDescription), checkLine("contact", change.Contact, maxContact))
}

func checkLine(field string, text *string, most int) []api.Fault {
	switch {
	case text == nil:
	case utf8.RuneCountInString(*text) > most:
		return oneFault("/"+field, "too_long", "the %s has %d characters: shorten it to %d", field, utf8.RuneCountInString(*text), most)
	case strings.ContainsFunc(*text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }):
		return oneFault("/"+field, "invalid_text", "the %s has a line break or a control character: give one line of text", field)
	}
	return nil
}

func isWebURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && len(text) <= maxURL && parsed.Hostname() != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
