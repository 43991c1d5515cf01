package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strconv"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/format/jsonyaml"
)

const conditionColumns = 60

// identifier is an argument that ends a URL's path. An empty one would address the whole list.
type identifier string

func (i *identifier) UnmarshalText(text []byte) error {
	if *i = identifier(bytes.TrimSpace(text)); *i == "" {
		return errors.New("it is empty: if it is a shell variable, check that it is set")
	}
	return nil
}

type hookCommands struct {
	Set    hookSetCommand    `cmd:"" help:"Save a hook, or replace the one of that name."`
	List   hookListCommand   `cmd:"" help:"List hooks."`
	Show   hookShowCommand   `cmd:"" help:"Print a hook as JSON, which 'hook set' takes back."`
	Delete hookDeleteCommand `cmd:"" help:"Remove a hook."`
}

type hookSetCommand struct {
	Name identifier `arg:"" help:"The hook's name."`
	File string     `arg:"" help:"A JSON or YAML file, or - for stdin."`
	hubFlags
}

func (c *hookSetCommand) Run(ctx context.Context, out *Output) error {
	wanted, err := readHook(ctx, c.File)
	if err != nil {
		return err
	}
	hook, err := c.connect(out).SetHook(ctx, string(c.Name), wanted)
	return out.finish(hook, err, func() {
		out.line("Saved hook %s: %s at %s, in %s.", hook.Name, hook.Action.Type, hook.Event, commaList(hook.Namespaces))
		if hook.Secret != "" {
			out.note("'skillshub hook show %s' gives the secret that signs its webhooks.", hook.Name)
		}
	})
}

// readHook refuses unknown fields, as the hub does. Otherwise a mistyped field would be dropped here without an error.
func readHook(ctx context.Context, file string) (hook api.Hook, err error) {
	content, err := readFile(ctx, file)
	if err != nil {
		return hook, err
	}
	if content, err = jsonyaml.JSONOrYAML(content); err == nil {
		err = jsonyaml.Decode(content, &hook)
	}
	return hook, err
}

type hookListCommand struct{ hubFlags }

func (c *hookListCommand) Run(ctx context.Context, out *Output) error {
	hooks, err := client.Collect(c.connect(out).Hooks(ctx))
	return out.finish(hooks, err, func() {
		rows := [][]string{{"NAME", "EVENT", "ACTION", "PRIORITY", "NAMESPACES", "WHEN"}}
		for _, hook := range hooks {
			rows = append(rows, []string{
				hook.Name, hook.Event, hook.Action.Type, strconv.Itoa(hook.Priority),
				commaList(hook.Namespaces), cmp.Or(shorten(hook.When, conditionColumns), "always"),
			})
		}
		out.tableOr(rows, "There are no hooks.")
		for _, hook := range hooks {
			if failure := hook.LastFailure; failure != nil {
				out.note("%s last failed at %s: %s", hook.Name, formatTime(&failure.At), failure.Message)
			}
		}
	})
}

type hookShowCommand struct {
	Name identifier `arg:"" help:"The hook's name."`
	hubFlags
}

func (c *hookShowCommand) Run(ctx context.Context, out *Output) error {
	hook, err := c.connect(out).Hook(ctx, string(c.Name))
	if err == nil {
		out.printJSON(hook)
	}
	return err
}

type hookDeleteCommand struct {
	Name identifier `arg:"" help:"The hook's name."`
	hubFlags
	confirmFlags
}

func (c *hookDeleteCommand) Run(ctx context.Context, out *Output) error {
	if err := c.confirmAtTerminal(ctx, out, "delete hook "+string(c.Name)); err != nil {
		return err
	}
	err := c.connect(out).DeleteHook(ctx, string(c.Name))
	return out.finish(map[string]identifier{"deleted": c.Name}, err, func() { out.line("Deleted hook %s.", c.Name) })
}
