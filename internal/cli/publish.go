package cli

import (
	"context"

	"skillshub/api"
)

type publishCommand struct {
	Files    []string `arg:"" name:"file" help:"Manifests in JSON or YAML, dependencies first; - is stdin."`
	Endpoint string   `env:"-" placeholder:"URL" help:"Where the skills are served. Overrides the manifests."`
	DryRun   bool     `env:"-" help:"Run every check, the smoke invoke too, but store nothing."`
	Promote  bool     `env:"-" help:"Make a new major version current at once."`
	Smoke    *string  `env:"-" enum:"execute" placeholder:"execute" help:"Allow a smoke invoke that could really act."`
	formatFlags
	hubFlags
}

func (c *publishCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	options := api.PublishOptions{Endpoint: c.Endpoint, DryRun: c.DryRun, Promote: c.Promote}
	if c.Smoke != nil {
		options.Smoke = *c.Smoke
	}
	publish := func(content []byte) (*api.Published, error) { return hub.Publish(ctx, content, options) }
	return eachFile(ctx, out, c.Files, publish, func(file string, published *api.Published) {
		verdict, standing := "already published", "not current"
		if c.DryRun {
			verdict = "would publish"
		} else if published.Created {
			verdict = "published"
		}
		if published.Current {
			standing = "current"
		}
		out.line("%s: %s %s/%s@%s (%s; smoke level: %s)",
			file, verdict, published.Namespace, published.Name, published.Version, standing, published.Smoke.Level)
		out.warn(published.Warnings)
	})
}
