package plugin

import (
	"context"
	"maps"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/scan"
	"skillshub/internal/domain/schema"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/pluginfile"
	"skillshub/internal/service/registry"
)

// candidate is a version that is being staged or activated.
type candidate struct {
	*pluginfile.Plugin
	caller access.Caller
	files  *bundle.Bundle
	digest string
	skills *registry.Provision
	// signature is nil unless signatureFile covers these files.
	signature     *api.Signature
	signatureFile string
	// plugins holds all plugins, as they were when it was opened.
	plugins map[string]*postgres.Plugin
}

// open reads an archive, and reserves memory for its files until ctx ends.
func (s *Service) open(ctx context.Context, caller access.Caller, namespace string, archive func() ([]byte, error), execute bool) (*candidate, error) {
	scanned, err := s.Registry.Intake.Enter(ctx)
	if err != nil {
		return nil, err
	}
	files, err := unpack(archive)
	if err != nil {
		return nil, err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return nil, err
	}
	if known := s.Catalog.Namespace(namespace); known != nil {
		namespace = known.Name
	}
	c := &candidate{caller: caller, files: files}
	if c.Plugin, err = pluginfile.Read(files, namespace); err != nil {
		return nil, err
	}
	if c.plugins, err = s.Store.Plugins(ctx); err != nil {
		return nil, err
	}
	if known := c.plugins[c.ID.Key()]; known != nil {
		c.ID = known.ID
	}
	c.digest = bundle.Digest(bundle.Document(c.ID, c.Version, files.Listing()))
	c.skills = &registry.Provision{Plugin: c.Plugin, Caller: caller, Execute: execute, Scanned: func() error { return scanned(files) }}
	return c, nil
}

func unpack(archive func() ([]byte, error)) (*bundle.Bundle, error) {
	packed, err := archive()
	if err != nil {
		return nil, err
	}
	return bundle.Unpack(packed)
}

// check runs every check, and returns all faults in one error, including those from reading the files.
func (s *Service) check(ctx context.Context, c *candidate) error {
	if err := s.checkSignatureRule(ctx, s.Store.Reader, c); err != nil {
		return err
	}
	if err := s.Registry.Check(ctx, c.skills); err != nil {
		return err
	}
	return api.Refuse(api.CodeInvalidPlugin, slices.Concat(c.Faults, s.checkReferences(c, c.plugins), c.skills.Faults)...)
}

// checkReferences checks the plugins, permissions and skills that a version refers to. It is fast enough to repeat under the lock.
func (s *Service) checkReferences(c *candidate, plugins map[string]*postgres.Plugin) []api.Fault {
	faults := c.unmetRequirements(plugins)
	for _, fault := range manifest.CheckPermissions(c.Permissions, s.Catalog.Permissions()) {
		faults = append(faults, c.At("/permissions").Fault(fault.Code, "%s", fault.Message)...)
	}
	for _, hook := range c.Hooks {
		action := hook.Spec.Action
		own, targetFaults, unreadable := s.target(c, action.Skill, hook.Locate, "/action/skill")
		if own != nil && !own.Kind.Traits().Sandboxed {
			targetFaults = hook.Locate(api.Faultf("/action/skill", "not_a_script", "%s is not a script: name one, or use a webhook", own.ID()))
		}
		if own != nil || targetFaults != nil || unreadable {
			action.Skill = "" // there is nothing to look up in the catalog
		}
		faults = slices.Concat(faults, targetFaults, hook.Locate(s.Hooks.CheckScript(c.caller, action)...))
	}
	// A job will run with the token of the admin who activates it, whoever
	// stages it, and will see no private namespace but this one.
	runsAs := c.caller
	runsAs.Scopes, runsAs.Namespaces = []api.Scope{api.ScopeAdmin}, access.Patterns{c.ID.Namespace}
	for _, job := range c.Jobs {
		own, targetFaults, unreadable := s.target(c, job.Spec.Skill, job.Locate, "/skill")
		var input *schema.Schema
		if own != nil {
			input = own.Input
			if _, unavailable := s.Transports.For(own.Kind); unavailable != nil {
				targetFaults = job.Locate(api.Faultf("/skill", "not_invokable", "%s", unavailable.Fault("/skill", own.ID()).Message))
			}
		}
		faults = append(faults, targetFaults...)
		for _, fault := range s.Schedules.CheckJob(job.Spec, input, runsAs) {
			if fault.Pointer != "/skill" || targetFaults == nil && !unreadable {
				faults = append(faults, job.Locate(fault)...)
			}
		}
	}
	return faults
}

// target returns the plugin's own skill that a hook or a job names, if it names one.
func (s *Service) target(c *candidate, reference string, locate func(...api.Fault) []api.Fault, pointer string) (own *pluginfile.Skill, faults []api.Fault, unreadable bool) {
	wanted, err := skill.ParseDependency(reference)
	if err != nil {
		return nil, nil, false
	}
	own, unreadable = c.Skill(wanted.ID)
	if entry := s.Catalog.Entry(wanted.ID); own == nil && !unreadable && entry != nil && entry.MadeBy(c.ID) {
		faults = locate(api.Faultf(pointer, "not_found", "this version drops %s: provide it, or name another skill", entry.ID))
	} else if own != nil && !pluginfile.Allows(wanted.Range.String(), own.Version) {
		faults = locate(api.Faultf(pointer, "no_matching_version",
			"this version provides %s@%s, which %s leaves out: drop the range", own.ID(), own.Version, wanted.Range))
	}
	return own, faults, unreadable
}

// unmetRequirements reports the required plugins that are not active in a matching
// version. One that the caller cannot see counts as missing.
func (c *candidate) unmetRequirements(plugins map[string]*postgres.Plugin) (faults []api.Fault) {
	at := c.At("/requires")
	for _, name := range slices.Sorted(maps.Keys(c.Requires)) {
		switch other, wanted := plugins[skill.Fold(name)], c.Requires[name]; {
		case name == pluginfile.Hub:
		case other == nil || !canSee(c.caller, other) || other.Active == "":
			faults = append(faults, at.Fault("not_active", "the plugin needs %s %s, which is not active: stage and activate that first", name, wanted)...)
		case !pluginfile.Allows(wanted, other.Active):
			faults = append(faults, at.Fault("no_matching_version",
				"the plugin needs %s %s, and %s is active: activate a version that fits, or widen the range", name, wanted, other.Active)...)
		}
	}
	return faults
}

// checkDependents refuses a version, or "" for none, that an active plugin cannot work with.
func checkDependents(caller access.Caller, plugins map[string]*postgres.Plugin, id skill.ID, version string) error {
	var faults []api.Fault
	for _, key := range slices.Sorted(maps.Keys(plugins)) {
		for name, wanted := range plugins[key].Requires {
			if skill.Fold(name) != id.Key() || pluginfile.Allows(wanted, version) {
				continue
			}
			dependent := "a plugin of another namespace"
			if canSee(caller, plugins[key]) {
				dependent = plugins[key].String() + "@" + plugins[key].Active
			}
			faults = append(faults, api.Faultf("", "required", "%s requires %s %s: change or deactivate that plugin first", dependent, id, wanted))
		}
	}
	return api.Refuse(api.CodeConflict, faults...)
}

// summary describes a version that has passed its checks.
func (c *candidate) summary() api.PluginVersion {
	summary := api.PluginVersion{
		Namespace: c.ID.Namespace, Name: c.ID.Name, Version: c.Version, Description: c.Description, Digest: c.digest,
		Requires: c.Requires, Permissions: c.Permissions, Skills: []string{}, Hooks: c.hooks(), Jobs: c.jobs(),
		Findings:  append(scan.Package(c.Rest(), c.ID.Name), c.skills.Findings...),
		Signature: c.signature, SignatureFile: c.signatureFile,
	}
	for _, provided := range c.Skills {
		summary.Skills = append(summary.Skills, provided.ID().String()+"@"+provided.Version)
	}
	return summary
}

// hooks returns the hooks under their full names. One that runs the plugin's own
// skill names its exact version, so that a running call keeps it.
func (c *candidate) hooks() []api.Hook {
	hooks := make([]api.Hook, len(c.Hooks))
	for i, hook := range c.Hooks {
		hooks[i] = hook.Spec
		hooks[i].Name, hooks[i].Plugin = c.nameOf(hook.Spec.Name), c.reference()
		if wanted, err := skill.ParseDependency(hook.Spec.Action.Skill); err == nil {
			if own, _ := c.Skill(wanted.ID); own != nil {
				hooks[i].Action.Skill = own.ID().String() + "@" + own.Version
			}
		}
	}
	return hooks
}

func (c *candidate) jobs() []api.Schedule {
	jobs := make([]api.Schedule, len(c.Jobs))
	for i, job := range c.Jobs {
		jobs[i] = job.Spec
		jobs[i].Name = c.nameOf(job.Spec.Name)
	}
	return jobs
}

func (c *candidate) nameOf(part string) string { return c.ID.Namespace + ":" + c.ID.Name + ":" + part }

func (c *candidate) reference() string { return c.ID.String() + "@" + c.Version }
