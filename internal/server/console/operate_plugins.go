package console

import (
	"cmp"
	"fmt"
	"slices"

	"skillshub/api"
)

func (o operator) plugins(v *visit) (any, error) {
	found, err := o.Plugins.List(v.Context(), v.Caller, v.paging())
	return listPageOf(v, found), err
}

// pluginPage shows one version of a plugin in full, and names the others.
type pluginPage struct {
	api.Plugin
	Shown api.PluginVersion
}

// YAML formats one of the plugin's hooks.
func (pluginPage) YAML(hook api.Hook) (string, error) { return hookYAML(hook) }

// Exact formats a job's params.
func (pluginPage) Exact(params []byte) string { return exactJSON(params) }

// Severe reports whether the scan found something that an admin must accept.
func (p pluginPage) Severe() bool {
	return slices.ContainsFunc(p.Shown.Findings, func(found api.Finding) bool { return found.Severity == api.SeveritySevere })
}

func (o operator) plugin(v *visit) (any, error) {
	found, err := o.Plugins.Get(v.Context(), v.Caller, v.pathID())
	if err != nil {
		return nil, err
	}
	wanted := cmp.Or(v.URL.Query().Get("version"), found.Active)
	at := slices.IndexFunc(found.Versions, func(staged api.PluginVersion) bool { return wanted == "" || staged.Version == wanted })
	if at < 0 {
		return nil, api.Problemf(api.CodeNotFound, "%s has no version %.70q: choose one from its page", v.pathID(), wanted)
	}
	return pluginPage{found, found.Versions[at]}, nil
}

// checkPluginRevision keeps a stale confirmation from undoing someone else's activation.
func (o operator) checkPluginRevision(v *visit) error {
	found, err := o.Plugins.Get(v.Context(), v.Caller, v.pathID())
	if err != nil {
		return err
	}
	return v.checkRevision(v.pathID().String(), revisionFrom(found.Active, found.Reach))
}

// activate also rolls back, when it is given an earlier version.
func (o operator) activate(v *visit) (actionResult, error) {
	id := v.pathID()
	wanted := api.Activation{
		Version: v.posted("version"), Namespaces: api.SplitList(v.posted("namespaces")),
		AcceptFindings: v.posted("accept_findings") != "",
	}
	if err := o.checkPluginRevision(v); err != nil {
		return actionResult{}, err
	}
	if !v.confirmed() {
		return v.askToConfirm("Activate", fmt.Sprintf("Put %s@%s in force?", id, wanted.Version),
			"Its skills, hooks and jobs replace those of any other version at one moment. A job that it lacks is deleted, with its history.")
	}
	active, err := o.Plugins.Activate(v.Context(), v.Caller, id, wanted, v.posted("execute") != "")
	// With no version in its URL, the page shows the one in force.
	return actionResult{message: fmt.Sprintf("%s@%s is active.", id, active.Active), next: v.URL.EscapedPath()}, err
}

func (o operator) deactivate(v *visit) (actionResult, error) {
	id := v.pathID()
	if err := o.checkPluginRevision(v); err != nil {
		return actionResult{}, err
	}
	if !v.confirmed() {
		return v.askToConfirm("Deactivate", fmt.Sprintf("Deactivate %s?", id),
			"Its skills are retired, its hooks stop, and its jobs are deleted with their history. Its versions stay staged.")
	}
	_, err := o.Plugins.Deactivate(v.Context(), v.Caller, id)
	return resultf("%s is inactive.", id), err
}
