package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"skillshub/api"
	"skillshub/api/client"
)

type pluginListCommand struct {
	formatFlags
	hubFlags
}

func (c *pluginListCommand) Run(ctx context.Context, out *Output) error {
	plugins, err := client.Collect(c.connect(out).Plugins(ctx))
	if err != nil {
		return err
	}
	out.result(plugins, func() {
		if len(plugins) == 0 {
			out.note("No plugin is staged.")
			return
		}
		rows := [][]string{{"PLUGIN", "ACTIVE", "PREVIOUS", "STAGED", "HOOKS REACH"}}
		for _, plugin := range plugins {
			rows = append(rows, []string{plugin.Namespace + "/" + plugin.Name, cmp.Or(plugin.Active, "-"), cmp.Or(plugin.Previous, "-"), strconv.Itoa(len(plugin.Versions)), joined(plugin.Reach)})
		}
		out.table(rows)
	})
	return nil
}

type pluginShowCommand struct {
	Plugin reference `arg:"" help:"NAMESPACE/NAME, or NAMESPACE/NAME@VERSION."`
	formatFlags
	hubFlags
}

func (c *pluginShowCommand) Run(ctx context.Context, out *Output) error {
	plugin, err := c.connect(out).Plugin(ctx, c.Plugin.namespace, c.Plugin.name)
	if err != nil {
		return err
	}
	var numbers []string
	for _, version := range plugin.Versions {
		numbers = append(numbers, version.Version)
	}
	at := slices.Index(numbers, cmp.Or(c.Plugin.version, plugin.Active))
	var shown any = plugin
	if c.Plugin.version != "" {
		if at < 0 {
			return api.Problemf(api.CodeNotFound, "%s has no version %.70q: give one of %s", c.Plugin.id(), c.Plugin.version, joined(numbers))
		}
		shown = plugin.Versions[at]
	}
	out.result(shown, func() {
		rows := [][2]string{{"Active", cmp.Or(plugin.Active, "none")}, {"Previous", plugin.Previous}, {"Staged", joined(numbers)}, {"Hooks reach", joined(plugin.Reach)}}
		if len(plugin.Versions) > 0 {
			version := plugin.Versions[max(at, 0)]
			out.details(append(rows, contentsOf(version)...))
			out.findings(version.Findings)
		}
	})
	return nil
}

// contentsOf shows where a version would send data, for an admin to read before activating it.
func contentsOf(version api.PluginVersion) [][2]string {
	rows := [][2]string{{"Version", version.Version}, {"Description", version.Description}, {"Digest", version.Digest}, {"Permissions", joined(version.Permissions)}}
	for _, name := range slices.Sorted(maps.Keys(version.Requires)) {
		rows = append(rows, [2]string{"Requires", name + " " + version.Requires[name]})
	}
	for _, skill := range version.Skills {
		rows = append(rows, [2]string{"Skill", skill})
	}
	for _, hook := range version.Hooks {
		action := hook.Action
		rows = append(rows, [2]string{"Hook", strings.TrimSpace(fmt.Sprintf("%s: at %s, %s %s", hook.Name, hook.Event, action.Type, action.URL+action.Skill+action.Entry))})
	}
	for _, job := range version.Jobs {
		line := fmt.Sprintf("%s: at %q, call %s", job.Name, job.Cron, job.Skill)
		if job.Notify != nil {
			line += " and notify " + job.Notify.URL
		}
		rows = append(rows, [2]string{"Job", line})
	}
	return rows
}
