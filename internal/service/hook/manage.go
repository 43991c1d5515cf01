package hook

import (
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/etag"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

// ETag identifies a hook's definition.
func ETag(hook api.Hook) string {
	hook.Secret, hook.LastFailure = "", nil
	return etag.Of(hook)
}

// checkCondition takes a hook that is nil if there is none.
func checkCondition(only etag.Condition, name string, old *hookrule.Hook) error {
	var current string
	if old != nil {
		current = ETag(old.Hook)
	}
	return only.Check("the hook "+name, current)
}

// Put saves a hook under a name. It acts from the next call on.
func (s *Service) Put(ctx context.Context, caller access.Caller, name string, spec api.Hook, only etag.Condition) (api.Hook, error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Hook{}, err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return api.Hook{}, err
	}
	if len(spec.Namespaces) == 0 {
		spec.Namespaces = api.List(caller.Namespaces)
	}
	spec.Name, spec.Plugin, spec.LastFailure = name, "", nil
	_, faults := hookrule.Compile(spec)
	if err := skill.CheckName(name); err != nil {
		faults = append(faults, api.Faultf("/name", "invalid_name", "%v", err))
	}
	if len(faults) == 0 {
		faults = s.CheckScript(caller, spec.Action)
	}
	if err := api.Refuse(api.CodeInvalidRequest, faults...); err != nil {
		return api.Hook{}, err
	}
	if !administers(caller, spec) {
		return api.Hook{}, api.Problemf(api.CodeForbidden, "the hook would reach %q, and the token covers %q: narrow its namespaces",
			[]string(spec.Namespaces), []string(caller.Namespaces))
	}

	var id string
	err := s.edit(ctx, caller, name, func(ctx context.Context, tx *postgres.Tx, old *hookrule.Hook) (_ string, err error) {
		if old == nil {
			if err := CheckRoom(caller, s.Catalog.Hooks().Stored, 1); err != nil {
				return "", err
			}
		} else if !administers(caller, old.Hook) {
			return "", api.Problemf(api.CodeConflict, "another admin has a hook named %q: choose another name", name)
		}
		if err := checkCondition(only, name, old); err != nil {
			return "", err
		}
		id, err = tx.SaveHook(ctx, spec)
		return "hook_put", err
	})
	return s.withSecret(id, spec), err
}

// CheckScript lists the reasons why an action's script cannot run on this hub.
func (s *Service) CheckScript(caller access.Caller, action api.Action) []api.Fault {
	if action.Type != api.ActionScript {
		return nil
	} else if s.Runner == nil {
		return []api.Fault{api.Faultf("/action/type", "no_runner", "this hub has no script runner: start it with --runner-url, or use a webhook")}
	}
	wanted, err := skill.ParseDependency(action.Skill)
	if err != nil {
		return nil
	}
	if entry, _, err := s.Catalog.Select(caller, wanted.ID, wanted.Range); err != nil || !entry.Kind.Traits().Sandboxed {
		return []api.Fault{api.Faultf("/action/skill", "not_found", "no script in service matches %s: publish it first", wanted)}
	}
	return nil
}

// Delete removes a hook. Its queued deliveries are still sent.
func (s *Service) Delete(ctx context.Context, caller access.Caller, name string, only etag.Condition) error {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return err
	}
	return s.edit(ctx, caller, name, func(ctx context.Context, tx *postgres.Tx, old *hookrule.Hook) (string, error) {
		if old == nil || !administers(caller, old.Hook) {
			return "", missing(name)
		} else if old.Plugin != "" {
			return "", api.Problemf(api.CodeConflict, "the hook belongs to the plugin %s: change or remove that", old.Plugin)
		}
		if err := checkCondition(only, name, old); err != nil {
			return "", err
		}
		return "hook_delete", tx.DeleteHook(ctx, name)
	})
}

// editFunc changes a hook, which is nil if it is new, and names the action for the audit log.
type editFunc func(ctx context.Context, tx *postgres.Tx, old *hookrule.Hook) (action string, err error)

func (s *Service) edit(ctx context.Context, caller access.Caller, name string, change editFunc) error {
	if name == hookrule.Dangerous {
		if err := caller.RequireHubAdmin(); err != nil {
			return err
		}
	}
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		// Under the lock, the snapshot's hooks are up to date and cannot change.
		if err := tx.Lock(ctx, postgres.LockGraph); err != nil {
			return err
		}
		if err := s.Catalog.Sync(ctx); err != nil {
			return err
		}
		action, err := change(ctx, tx, s.find(name))
		if err != nil {
			return err
		}
		return tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: action, Detail: map[string]any{"hook": name}})
	})
}

// Get returns a hook, with its secret.
func (s *Service) Get(ctx context.Context, caller access.Caller, name string) (api.Hook, error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Hook{}, err
	}
	hook := s.find(name)
	if hook == nil || !administers(caller, hook.Hook) {
		return api.Hook{}, missing(name)
	}
	found := []api.Hook{s.withSecret(hook.ID, hook.Hook)}
	err := s.addFailures(ctx, found)
	return found[0], err
}

// List pages through the hooks that the caller administers, by name.
func (s *Service) List(ctx context.Context, caller access.Caller, request page.Request) (api.Page[api.Hook], error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Page[api.Hook]{}, err
	}
	hooks := map[string]api.Hook{}
	for _, hook := range s.Catalog.Hooks().Stored {
		if administers(caller, hook.Hook) {
			hooks[hook.Name] = hook.Hook
		}
	}
	found, err := page.Of(request, "hooks", hooks)
	if err == nil {
		err = s.addFailures(ctx, found.Items)
	}
	return found, err
}

func (s *Service) find(name string) *hookrule.Hook {
	stored := s.Catalog.Hooks().Stored
	if at := slices.IndexFunc(stored, func(hook *hookrule.Hook) bool { return hook.Name == name }); at >= 0 {
		return stored[at]
	}
	return nil
}

func (s *Service) withSecret(id string, spec api.Hook) api.Hook {
	if spec.Secret = ""; spec.Action.Type == api.ActionWebhook {
		spec.Secret = s.Vault.WebhookSecret(id)
	}
	return spec
}

func administers(caller access.Caller, hook api.Hook) bool {
	return caller.Namespaces.Cover(hook.Namespaces...)
}

func missing(name string) error {
	return api.Problemf(api.CodeNotFound, "there is no hook %.200q for this token: GET /v1/hooks lists them", name)
}
