package console

import (
	"fmt"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

func (v *visit) pluginID() skill.ID {
	return skill.ID{Namespace: v.param("namespace"), Name: v.param("name")}
}

func (d desk) plugins(v *visit) (any, error) {
	found, err := d.Plugins.List(v.Context(), v.Caller, v.paging())
	return deskRowsOf(v, found), err
}

// pluginPage shows one version of a plugin in full, and names the others.
type pluginPage struct {
	api.Plugin
	Shown api.PluginVersion
}

// YAML writes one of its hooks.
func (pluginPage) YAML(hook api.Hook) (string, error) { return hookYAML(hook) }

// Exact writes a job's params.
func (pluginPage) Exact(params []byte) string { return exactJSON(params) }

// Severe reports whether the scan found something that an admin must accept.
func (p pluginPage) Severe() bool {
	return slices.ContainsFunc(p.Shown.Findings, func(found api.Finding) bool { return found.Severity == api.SeveritySevere })
}

func (d desk) plugin(v *visit) (any, error) {
	found, err := d.Plugins.Get(v.Context(), v.Caller, v.pluginID())
	if err != nil {
		return nil, err
	}
	wanted := v.URL.Query().Get("version")
	at := slices.IndexFunc(found.Versions, func(staged api.PluginVersion) bool { return wanted == "" || staged.Version == wanted })
	if at < 0 {
		return nil, api.Problemf(api.CodeNotFound, "%s has no version %.70q: choose one from its page", v.pluginID(), wanted)
	}
	return pluginPage{found, found.Versions[at]}, nil
}

// activate is also the rollback, which names the earlier version.
func (d desk) activate(v *visit) (deskOutcome, error) {
	id := v.pluginID()
	wanted := api.Activation{Version: v.sent("version"), Namespaces: api.SplitList(v.sent("namespaces")), AcceptFindings: v.sent("accept_findings") != ""}
	if !v.confirmed() {
		return v.askFirst("Activate", fmt.Sprintf("Put %s@%s in force?", id, wanted.Version),
			"Its skills, hooks and jobs replace those of any other version at one moment. A job that it lacks is deleted, with its history.")
	}
	active, err := d.Plugins.Activate(v.Context(), v.Caller, id, wanted, v.sent("execute") != "")
	return didf("%s@%s is active.", id, active.Active), err
}

func (d desk) deactivate(v *visit) (deskOutcome, error) {
	id := v.pluginID()
	if !v.confirmed() {
		return v.askFirst("Deactivate", fmt.Sprintf("Deactivate %s?", id),
			"Its skills are retired, its hooks stop, and its jobs are deleted with their history. Its versions stay staged.")
	}
	_, err := d.Plugins.Deactivate(v.Context(), v.Caller, id)
	return didf("%s is inactive.", id), err
}
