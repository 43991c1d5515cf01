package cli

import (
	"skillshub/api"
	"skillshub/internal/cli/scaffold"
)

type initCommand struct {
	Folder    string `arg:"" optional:"" name:"dir" default:"." help:"The skill's folder, which gives it its name."`
	Kind      string `env:"-" enum:"instructions,script,endpoint" default:"instructions" help:"One of ${enum}."`
	Name      string `env:"-" help:"The skill's name, if it is not to be the folder's."`
	Namespace string `env:"-" default:"examples" placeholder:"NS" help:"The namespace that it is meant for."`
	formatFlags
}

func (c *initCommand) Run(out *Output) error {
	made, err := scaffold.Write(c.Folder, scaffold.Options{Kind: api.Kind(c.Kind), Namespace: c.Namespace, Name: c.Name})
	return out.finish(made, err, func() {
		out.line("Wrote %s in %s. Next:", commaList(made.Files), c.Folder)
		for _, command := range made.Next {
			out.line("  %s", command)
		}
	})
}
