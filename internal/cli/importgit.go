package cli

import (
	"context"
	"net/url"

	"skillshub/api"
	"skillshub/internal/format/collection"
)

type importGitCommand struct {
	Location string `arg:"" name:"url" help:"The repository's http or https URL, which may end in #BRANCH, #TAG or #COMMIT."`
	importFlags
}

func (c *importGitCommand) Run(ctx context.Context, out *Output) error {
	settings, err := c.commonSettings(api.SourceGit)
	if err != nil {
		return err
	}
	settings.URL = c.Location
	var name string
	if parsed, err := url.Parse(c.Location); err == nil { // otherwise the hub says what is wrong with it
		name = collection.RepositoryName(parsed.Path)
	}
	sync, err := c.put(ctx, out, sourceName(name), settings)
	return out.finish(sync, err, func() { out.sync(sync, c.DryRun) })
}
