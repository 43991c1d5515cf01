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

type pluginListCommand struct{ hubFlags }

func (c *pluginListCommand) Run(ctx context.Context, out *Output) error {
	plugins, err := client.Collect(c.connect(out).Plugins(ctx))
	return out.finish(plugins, err, func() {
		rows := [][]string{{"PLUGIN", "ACTIVE", "PREVIOUS", "STAGED", "HOOKS REACH"}}
		for _, plugin := range plugins {
			id, staged := plugin.Namespace+"/"+plugin.Name, strconv.Itoa(len(plugin.Versions))
			rows = append(rows, []string{id, cmp.Or(plugin.Active, "-"), cmp.Or(plugin.Previous, "-"), staged, commaList(plugin.Reach)})
		}
		out.tableOr(rows, "No plugin is staged.")
	})
}

type pluginShowCommand struct {
	Plugin reference `arg:"" help:"NAMESPACE/NAME, or NAMESPACE/NAME@VERSION."`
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
			return api.Problemf(api.CodeNotFound, "%s has no version %.70q: give one of %s", c.Plugin.id(), c.Plugin.version, commaList(numbers))
		}
		shown = plugin.Versions[at]
	}
	out.result(shown, func() {
		rows := [][2]string{
			{"Active", cmp.Or(plugin.Active, "none")}, {"Previous", plugin.Previous},
			{"Staged", commaList(numbers)}, {"Hooks reach", commaList(plugin.Reach)},
		}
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
	rows := [][2]string{
		{"Version", version.Version}, {"Description", version.Description},
		{"Digest", version.Digest}, {"Signature", describeSignature(version.Signature)}, {"Permissions", commaList(version.Permissions)},
	}
	for _, name := range slices.Sorted(maps.Keys(version.Requires)) {
		rows = append(rows, [2]string{"Requires", name + " " + version.Requires[name]})
	}
	for _, skill := range version.Skills {
		rows = append(rows, [2]string{"Skill", skill})
	}
	for _, hook := range version.Hooks {
		target := hook.Action.URL + hook.Action.Skill + hook.Action.Entry
		line := fmt.Sprintf("%s: at %s, %s %s", hook.Name, hook.Event, hook.Action.Type, target)
		rows = append(rows, [2]string{"Hook", strings.TrimSpace(line)})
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
