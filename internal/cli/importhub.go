package cli

import (
	"context"

	"skillshub/api"
)

type importHubCommand struct {
	Location string `arg:"" name:"url" help:"The other hub's address for the namespace, such as https://hub.example.com/s/finance."`
	importFlags
}

func (c *importHubCommand) Run(ctx context.Context, out *Output) error {
	return c.importURL(ctx, out, api.SourceHub, c.Location, nameForURL(c.Location))
}
