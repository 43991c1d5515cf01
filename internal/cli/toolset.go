package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/domain/skill"
)

type toolsetCommands struct {
	Set    toolsetSetCommand    `cmd:"" help:"Add or replace a toolset."`
	List   toolsetListCommand   `cmd:"" help:"List toolsets."`
	Show   toolsetShowCommand   `cmd:"" help:"Describe a toolset and its tools, or print their definitions."`
	Delete toolsetDeleteCommand `cmd:"" help:"Remove a toolset. Its tokens then reach nothing."`
}

type toolsetName struct{ skill.ID }

func (n *toolsetName) UnmarshalText(text []byte) (err error) {
	if !bytes.ContainsRune(text, '/') {
		return fmt.Errorf("%q does not name a toolset: write NAMESPACE/NAME", text)
	}
	n.ID, err = skill.ParseID(string(text))
	return err
}

type namedToolset struct {
	Toolset toolsetName `arg:"" help:"NAMESPACE/NAME."`
	hubFlags
}

type toolsetSetCommand struct {
	namedToolset
	Skills      []string `arg:"" name:"skill" help:"NAMESPACE/NAME[@RANGE], a tool name, or a namespace pattern such as 'finance.*'."`
	Description string   `env:"-" placeholder:"TEXT" help:"What the set is for. MCP clients are told this too."`
	Search      bool     `env:"-" help:"Give MCP clients the hub's four tools, in place of one for each skill."`
}

func (c *toolsetSetCommand) Run(ctx context.Context, out *Output) error {
	settings := api.ToolsetSettings{Description: c.Description, Skills: c.Skills, Search: c.Search}
	set, err := c.connect(out).PutToolset(ctx, c.Toolset.Namespace, c.Toolset.Name, settings)
	return out.finish(set, err, func() { out.toolset(set) })
}

type toolsetListCommand struct {
	Namespace string `arg:"" optional:"" help:"Whose toolsets to list. The default is all that you may see."`
	hubFlags
}

func (c *toolsetListCommand) Run(ctx context.Context, out *Output) error {
	sets, err := client.Collect(c.connect(out).Toolsets(ctx, c.Namespace))
	return out.finish(sets, err, func() {
		rows := [][]string{{"TOOLSET", "ITEMS", "DESCRIPTION"}}
		for _, set := range sets {
			items := strconv.Itoa(len(set.Skills) + set.Hidden)
			rows = append(rows, []string{set.Namespace + "/" + set.Name, items, shorten(set.Description, descriptionColumns)})
		}
		out.tableOr(rows, "There is no toolset: add one with 'skillshub toolset set'.")
	})
}

type toolsetShowCommand struct {
	namedToolset
	Format string `env:"-" placeholder:"API" help:"Print tool definitions for one of ${formats}."`
}

func (c *toolsetShowCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	if c.Format != "" {
		tools, err := client.Collect(hub.Tools(ctx, c.Toolset.Namespace, c.Toolset.Name, c.Format))
		return out.finish(tools, err, func() { out.printJSON(tools) })
	}
	set, err := hub.Toolset(ctx, c.Toolset.Namespace, c.Toolset.Name)
	return out.finish(set, err, func() { out.toolset(set) })
}

type toolsetDeleteCommand struct {
	namedToolset
	confirmFlags
}

func (c *toolsetDeleteCommand) Run(ctx context.Context, out *Output) error {
	if err := c.confirmAtTerminal(ctx, out, "delete the toolset "+c.Toolset.String()); err != nil {
		return err
	}
	err := c.connect(out).DeleteToolset(ctx, c.Toolset.Namespace, c.Toolset.Name)
	return out.finish(map[string]string{"deleted": c.Toolset.String()}, err, func() {
		out.line("Deleted the toolset %s. Tokens that are confined to it now reach nothing.", c.Toolset.ID)
	})
}

func (o *Output) toolset(set *api.Toolset) {
	pairs := [][2]string{
		{"Toolset", set.Namespace + "/" + set.Name}, {"Description", set.Description}, {"URL", set.URL}, {"Skills", commaList(set.Skills)},
	}
	if set.Hidden > 0 {
		pairs = append(pairs, [2]string{"Hidden", fmt.Sprintf("%d more that you may not see", set.Hidden)})
	}
	if set.Search {
		pairs = append(pairs, [2]string{"Search", "MCP clients get the hub's four tools"})
	}
	o.details(append(pairs, [2]string{"Definitions", fmt.Sprintf("about %d tokens", set.Tokens)}))

	rows := [][]string{{"SKILL", "VERSION", "TOOL"}}
	for _, member := range set.Members {
		rows = append(rows, []string{member.Skill, cmp.Or(member.Version, "-"), cmp.Or(member.ToolName, "-")})
	}
	o.line("")
	o.tableOr(rows, "The set holds no skill that you may see.")
	for _, member := range set.Members {
		if member.Problem != "" {
			o.note("  warning: agents do not get %s: %s", member.Skill, member.Problem)
		} else if member.Deprecated {
			o.note("  warning: %[1]s is deprecated: 'skillshub show %[1]s' says why", member.Skill)
		}
	}
}
