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
	var name string
	if parsed, err := url.Parse(c.Location); err == nil { // otherwise the hub says what is wrong with it
		name = collection.RepositoryName(parsed.Path)
	}
	return c.importURL(ctx, out, api.SourceGit, c.Location, sourceName(name))
}
