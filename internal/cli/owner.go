package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/api/client"
)

// wholeSkill is the argument of a command that is about all of a skill's versions.
type wholeSkill struct {
	Skill skillReference `arg:"" help:"NAMESPACE/NAME."`
	hubFlags
}

func (c *wholeSkill) Validate() error {
	if c.Skill.version != "" {
		return fmt.Errorf("this is for a whole skill: leave out @%s, or use 'skillshub yank' to withdraw one version", c.Skill.version)
	}
	return nil
}

func (c *wholeSkill) open(ctx context.Context, out *Output) (*client.Client, error) {
	hub := c.connect(out)
	return hub, c.Skill.resolve(ctx, hub)
}

type usageCommand struct {
	Skill skillReference `arg:"" help:"NAMESPACE/NAME, or NAMESPACE/NAME@VERSION for the callers of that version or of an unknown one."`
	hubFlags
}

func (c *usageCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	usage, err := hub.Usage(ctx, c.Skill.namespace, c.Skill.name)
	if err == nil && c.Skill.version != "" {
		// A mistyped version must not look like one that nobody calls.
		version, err := hub.Version(ctx, c.Skill.namespace, c.Skill.name, c.Skill.version)
		if err != nil {
			return err
		}
		usage.Callers = slices.DeleteFunc(usage.Callers, func(row api.CallerUsage) bool { return row.Version != "" && row.Version != version.Version })
	}
	return out.finish(usage, err, func() {
		rows := [][]string{{"CALLER", "VERSION", "CALLS", "FAILURES", "REFUSALS", "LAST USED", "ID"}}
		for _, row := range usage.Callers {
			rows = append(rows, []string{
				row.CallerName, cmp.Or(row.Version, "unknown"), fmt.Sprint(row.Calls), fmt.Sprint(row.Failures), fmt.Sprint(row.Refusals),
				formatTime(&row.LastUsedAt), row.Caller,
			})
		}
		if out.tableOr(rows, "Nobody has called it in the last 30 days."); usage.Truncated {
			out.note("Only the latest %d are listed.", len(usage.Callers))
		}
		out.recentErrors(usage.Errors)
	})
}

func (o *Output) recentErrors(recent []api.RecentError) {
	if len(recent) == 0 {
		return
	}
	rows := [][]string{{"ERROR", "COUNT", "LAST", "MESSAGE"}}
	for _, e := range recent {
		rows = append(rows, []string{e.Code, fmt.Sprint(e.Count), formatTime(&e.LastAt), e.LastMessage})
	}
	o.line("")
	o.table(rows)
	for _, e := range recent {
		if e.LastStderr != "" {
			o.line("")
			o.line("The last stderr with %s:", e.Code)
		}
		for line := range strings.Lines(e.LastStderr) {
			o.line("  %s", strings.TrimRight(line, "\r\n"))
		}
	}
}

// skillQuery is wholeSkill for a command that only reads.
type skillQuery struct{ wholeSkill }

func (c *skillQuery) Validate() error {
	if c.Skill.version != "" {
		return fmt.Errorf("this covers all of a skill's versions: leave out @%s", c.Skill.version)
	}
	return nil
}

type versionsCommand struct{ skillQuery }

func (c *versionsCommand) Run(ctx context.Context, out *Output) error {
	hub, err := c.open(ctx, out)
	if err != nil {
		return err
	}
	versions, err := client.Collect(hub.Versions(ctx, c.Skill.namespace, c.Skill.name))
	return out.finish(versions, err, func() {
		rows := [][]string{{"VERSION", "PUBLISHED", "STATUS"}}
		for _, version := range versions {
			status := version.Hold
			if version.Current {
				status = "current"
			} else if version.Yanked {
				status = strings.TrimSpace("yanked " + status)
			}
			rows = append(rows, []string{version.Version, formatTime(&version.PublishedAt), status})
		}
		out.tableOr(rows, "It has no versions.")
	})
}

type dependentsCommand struct{ skillQuery }

func (c *dependentsCommand) Run(ctx context.Context, out *Output) error {
	hub, err := c.open(ctx, out)
	if err != nil {
		return err
	}
	dependents, err := client.Collect(hub.Dependents(ctx, c.Skill.namespace, c.Skill.name))
	return out.finish(dependents, err, func() {
		rows := [][]string{{"SKILL", "NEEDS", "STATE"}}
		for _, d := range dependents {
			rows = append(rows, []string{d.Namespace + "/" + d.Name + "@" + d.Version, cmp.Or(d.Range, "any version"), string(d.State)})
		}
		out.tableOr(rows, "No skill that you may see depends on it.")
	})
}
