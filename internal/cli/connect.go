package cli

import (
	"context"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/agentconfig"
)

type connectCommand struct {
	namedToolset
	Agent    string `env:"-" short:"a" required:"" enum:"${agents}" placeholder:"claude-code|cursor|vscode|codex" help:"One of ${agents}."`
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
			out.note("To make one: skillshub token create %s --scope invoke --toolset %s%s", set.Name, server.Toolset, namespaceFlags(set))
		}
	})
}

// namespaceFlags names the namespaces of a set and its members, since a set grants no sight of a private one.
func namespaceFlags(set *api.Toolset) string {
	namespaces := []string{set.Namespace}
	for _, member := range set.Members {
		namespace, _, _ := strings.Cut(member.Skill, "/")
		namespaces = append(namespaces, namespace)
	}
	slices.Sort(namespaces)
	return " --namespace " + strings.Join(slices.Compact(namespaces), " --namespace ")
}
