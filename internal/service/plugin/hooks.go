package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/pluginfile"
	"skillshub/internal/service/hook"
	"skillshub/internal/transport"
)

// scriptTimeoutMS is the longest timeout that a blocking hook may set.
const scriptTimeoutMS = 30_000

// reachOf returns the namespaces that a plugin's hooks will apply to. The caller must
// also cover those that they apply to now, since any change affects them.
func reachOf(caller access.Caller, plugin *postgres.Plugin, asked api.List) (access.Patterns, error) {
	if err := api.Refuse(api.CodeInvalidRequest, access.Patterns(asked).Check("/namespaces")...); err != nil {
		return nil, err
	}
	switch {
	case !caller.Namespaces.Cover(plugin.Reach...):
		return nil, api.Problemf(api.CodeForbidden, "the hooks of %s reach beyond this token's namespaces: ask the admin who widened them", plugin.ID)
	case !caller.Namespaces.Cover(asked...):
		return nil, api.Problemf(api.CodeForbidden, "the hooks would reach %q, and the token covers %q: narrow the namespaces",
			[]string(asked), []string(caller.Namespaces))
	case len(asked) == 0:
		return plugin.Reach, nil
	}
	reach := access.Patterns{plugin.Namespace}
	for _, pattern := range asked {
		if !reach.Cover(pattern) {
			reach = append(reach, pattern)
		}
	}
	return reach, nil
}

// confine narrows each hook's namespaces to the plugin's reach. A hook left with none is dropped.
func confine(hooks []api.Hook, reach access.Patterns) (confined []api.Hook) {
	for _, spec := range hooks {
		named := access.Patterns(spec.Namespaces)
		if len(named) == 0 {
			named = reach
		}
		if spec.Namespaces = api.List(reach.Intersect(named)); len(spec.Namespaces) > 0 {
			confined = append(confined, spec)
		}
	}
	return confined
}

// replaceHooks keeps the secret and the quotas of a hook whose name stays.
func (s *Service) replaceHooks(ctx context.Context, tx *postgres.Tx, caller access.Caller, id skill.ID, hooks []api.Hook) error {
	tx.SwitchTogether(id)
	var others []*hookrule.Hook
	for _, old := range s.Catalog.Hooks().Stored {
		if owner, _, _ := strings.Cut(old.Plugin, "@"); skill.Fold(owner) != id.Key() {
			others = append(others, old)
		} else if !slices.ContainsFunc(hooks, func(spec api.Hook) bool { return spec.Name == old.Name }) {
			if err := tx.DeleteHook(ctx, old.Name); err != nil {
				return err
			}
		}
	}
	if had := len(s.Catalog.Hooks().Stored) - len(others); len(hooks) > had {
		if err := hook.CheckRoom(caller, others, len(hooks)); err != nil {
			return err
		}
	}
	for _, spec := range hooks {
		if _, err := tx.SaveHook(ctx, spec); err != nil {
			return err
		}
	}
	return nil
}

// Script returns a file of "namespace/name@version", ready to run with the
// plugin's permissions. The version need not be active: a call keeps the hooks
// that it began with.
func (s *Service) Script(ctx context.Context, reference, entry string) (transport.Target, error) {
	name, number, _ := strings.Cut(reference, "@")
	id, err := skill.ParseID(name)
	if err != nil {
		return transport.Target{}, err
	}
	// After a restore, which reloads the catalog, the same reference may name other files.
	key := fmt.Sprint(s.Catalog.Loads(), " ", reference)
	version, cached := s.versions.Get(key)
	if !cached {
		stored, err := s.Store.PluginVersion(ctx, id, number)
		if err != nil {
			return transport.Target{}, err
		} else if stored == nil {
			return transport.Target{}, missing(id)
		}
		version = &api.PluginVersion{Version: stored.Version, Digest: stored.Digest, Permissions: stored.Permissions}
		s.versions.Add(key, version)
	}
	files := func(ctx context.Context) (*bundle.Bundle, error) {
		ctx, release := context.WithCancel(ctx)
		defer release()
		if err := s.unpacking.Take(ctx, 1); err != nil {
			return nil, err
		}
		return unpack(func() ([]byte, error) { return s.Store.PluginArchive(ctx, id, number) })
	}
	script, err := scriptOf(id, version, entry, `{"type":"object"}`)
	script.Files = files
	return script, err
}

// scriptOf describes a file of a plugin as a script skill. Files is left to the caller.
func scriptOf(id skill.ID, version *api.PluginVersion, entry, inputSchema string) (_ transport.Target, err error) {
	described := &manifest.Manifest{Spec: api.Spec{
		Namespace: id.Namespace, Name: id.Name, Version: version.Version, Description: "A hook of the plugin " + id.String() + ".",
		InputSchema: json.RawMessage(inputSchema), Permissions: version.Permissions, Entry: entry, TimeoutMS: scriptTimeoutMS,
	}}
	described.JSON, err = json.Marshal(api.Manifest{SchemaVersion: "1.2", Skill: described.Spec})
	return transport.Target{Digest: bundle.Digest([]byte(version.Digest + " " + entry)), Manifest: described}, err
}

// checkScripts has the runner load each file that a hook runs. Its smoke test starts none of them, since it requires a param.
func (s *Service) checkScripts(ctx context.Context, c *candidate) (faults []api.Fault, err error) {
	runner, unavailable := s.Transports.For(api.KindScript)
	if unavailable != nil {
		return nil, nil
	}
	version := &api.PluginVersion{Version: c.Version, Digest: c.digest, Permissions: c.Permissions}
	checked := map[string]bool{"": true}
	for _, hook := range c.Hooks {
		entry := hook.Spec.Action.Entry
		if checked[entry] {
			continue
		}
		checked[entry] = true
		script, err := scriptOf(c.ID, version, entry, `{"type":"object","required":["event"]}`)
		if err != nil {
			return nil, err
		}
		if script.Manifest, err = manifest.Compile(script.Manifest.JSON); err != nil {
			return nil, err
		}
		script.Files = func(context.Context) (*bundle.Bundle, error) { return c.files, nil }
		if _, err := runner.Verify(ctx, script, transport.Full); api.CodeOf(err) == api.CodeSmokeFailed {
			for _, fault := range pluginfile.FaultsOf(err) {
				faults = append(faults, pluginfile.Place{File: entry}.Fault(fault.Code, "%s", fault.Message)...)
			}
		} else if err != nil {
			return nil, err
		}
	}
	return faults, nil
}
