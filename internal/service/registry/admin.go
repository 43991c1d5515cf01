package registry

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

// Permissions returns the allowlist.
func (s *Service) Permissions(caller access.Caller) (api.Permissions, error) {
	return api.Permissions{Allow: s.Catalog.Permissions()}, caller.Require(api.ScopeAdmin)
}

// SetPermissions replaces the allowlist. Versions that are already published are not checked again.
func (s *Service) SetPermissions(ctx context.Context, caller access.Caller, permissions api.Permissions) (api.Permissions, error) {
	if err := caller.RequireHubAdmin(); err != nil {
		return api.Permissions{}, err
	}
	faults := manifest.CheckAllowlist(permissions.Allow)
	if permissions.Allow == nil {
		faults = append(faults, api.Faultf("/allow", "required", "allow is missing: give the whole list, or [] to allow nothing"))
	}
	if err := api.Refuse(api.CodeInvalidRequest, faults...); err != nil {
		return api.Permissions{}, err
	}
	return permissions, s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.SetPermissions(ctx, permissions.Allow); err != nil {
			return err
		}
		return tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: "permissions_change", Detail: map[string]any{"allow": permissions.Allow}})
	})
}

// AuditQuery narrows the audit log. An empty field matches any entry.
type AuditQuery struct {
	Namespace, Skill, Action string
}

// Audit pages through the audit log of the caller's namespaces, and its own acts outside any, newest first.
func (s *Service) Audit(ctx context.Context, caller access.Caller, query AuditQuery, request page.Request) (api.Page[api.AuditEntry], error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Page[api.AuditEntry]{}, err
	}
	window, before, err := request.OpenNewestFirst("audit")
	if err != nil {
		return api.Page[api.AuditEntry]{}, err
	}
	entries, err := s.Store.AuditEntries(ctx, postgres.AuditFilter{
		Within: caller.Namespaces, Namespace: query.Namespace, Skill: query.Skill, Action: query.Action,
		Reader: caller.ID, Before: before, Most: window.Limit + 1,
	})
	for i, entry := range entries {
		entries[i] = s.redactAudit(caller, entry)
	}
	return page.Numbered(window, entries, func(entry api.AuditEntry) int64 { return entry.ID }), err
}

// redactAudit removes whatever could name a namespace that a limited admin cannot see.
func (s *Service) redactAudit(caller access.Caller, entry api.AuditEntry) api.AuditEntry {
	if caller.Namespaces.Cover(access.Everywhere) {
		return entry
	}
	successor, _ := entry.Detail["successor"].(string)
	if id, err := skill.ParseID(successor); err == nil && s.Catalog.Visible(caller, id) == nil {
		delete(entry.Detail, "successor")
	}
	if entry.Action == "publish_refused" && entry.Actor != caller.ID {
		// The message may name skills that only its own caller can see.
		delete(entry.Detail, "detail")
	}
	return entry
}
