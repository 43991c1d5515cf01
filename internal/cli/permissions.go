package cli

import (
	"context"

	"skillshub/api"
)

type permissionsCommand struct {
	Set *string `env:"-" placeholder:"PERMISSION,..." help:"Replace the whole list."`
	confirmFlags
	hubFlags
}

func (c *permissionsCommand) Run(ctx context.Context, out *Output) (err error) {
	var permissions *api.Permissions
	if c.Set == nil {
		permissions, err = c.connect(out).Permissions(ctx)
	} else if err = c.confirm(ctx, out, "replace the list of permissions"); err == nil {
		permissions, err = c.connect(out).SetPermissions(ctx, api.Permissions{Allow: api.SplitList(*c.Set)})
	}
	return out.finish(permissions, err, func() {
		for _, allowed := range permissions.Allow {
			out.line("%s", allowed)
		}
		if len(permissions.Allow) == 0 {
			out.note("No permission is allowed.")
		}
	})
}
