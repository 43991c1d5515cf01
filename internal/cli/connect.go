package cli

import (
	"context"
	"strings"

	"skillshub/internal/format/agentconfig"
)

type connectCommand struct {
	namedToolset
	Agent    string `env:"-" short:"a" required:"" enum:"${agents}" help:"One of ${agents}."`
	NoToken  bool   `env:"-" help:"Send no token: for sign-in by OAuth, or for reading public skills."`
	ClientID string `env:"-" placeholder:"ID" help:"Sign in by OAuth, as this client of the hub's OIDC provider."`
}

func (c *connectCommand) Run(ctx context.Context, out *Output) error {
	set, err := c.connect(out).Toolset(ctx, c.Toolset.Namespace, c.Toolset.Name)
	if err != nil {
		return err
	}
	server := agentconfig.Server{Toolset: set.Namespace + "/" + set.Name, URL: set.URL, NoToken: c.NoToken, ClientID: c.ClientID}
	config, err := agentconfig.For(c.Agent, server)
	return out.finish(config, err, func() {
		// Alone on stdout, so that it can be sent to the file.
		for line := range strings.SplitSeq(config.Text, "\n") {
			out.line("%s", line)
		}
		out.note("Add this to %s. %s", config.File, config.Note)
		if server.SendsToken() {
			out.note("To make one: skillshub token create %s --scope invoke --toolset %s", set.Name, server.Toolset)
			out.note("Add --namespace for each private namespace that the agent must see.")
		}
	})
}
