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
	settings, err := c.commonSettings(api.SourceHub)
	if err != nil {
		return err
	}
	settings.URL = c.Location
	sync, err := c.put(ctx, out, nameForURL(c.Location), settings)
	return out.finish(sync, err, func() { out.sync(sync, c.DryRun) })
}
