package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

type pluginCommands struct {
	Stage      pluginStageCommand      `cmd:"" help:"Check a plugin, and keep it for an admin to activate."`
	Document   pluginDocumentCommand   `cmd:"" help:"Print the text that a plugin's signature covers, without a hub."`
	Activate   pluginActivateCommand   `cmd:"" help:"Switch skills, hooks and jobs to a staged version."`
	Watch      pluginWatchCommand      `cmd:"" help:"Stage and activate each change to a folder of plugins."`
	Rollback   pluginRollbackCommand   `cmd:"" help:"Activate the version that was active before."`
	Deactivate pluginDeactivateCommand `cmd:"" help:"Switch a plugin off, and keep its versions."`
	List       pluginListCommand       `cmd:"" help:"List plugins."`
	Show       pluginShowCommand       `cmd:"" help:"Describe a plugin, or one of its versions."`
	Remove     pluginRemoveCommand     `cmd:"" help:"Deactivate a plugin, and delete its versions."`
}

type pluginSmokeFlag struct {
	Smoke string `env:"-" enum:",execute" default:"" placeholder:"execute" help:"Allow smoke invokes that could really act."`
}

// wholePlugin is the argument of a command that takes a plugin without a version.
type wholePlugin struct {
	Plugin reference `arg:"" help:"NAMESPACE/NAME."`
	hubFlags
}

func (c *wholePlugin) Validate() error {
	if c.Plugin.version != "" {
		return fmt.Errorf("this acts on the whole plugin: write %s, with no version", c.Plugin.id())
	}
	return nil
}

type pluginStageCommand struct {
	pluginFolder
	DryRun bool `env:"-" help:"Run every check, and store nothing."`
	signFlags
	pluginSmokeFlag
	hubFlags
}

func (c *pluginStageCommand) Run(ctx context.Context, out *Output) error {
	archive, err := packPlugin(c.Path)
	if err != nil {
		return err
	}
	options := api.PublishOptions{Namespace: c.Namespace, DryRun: c.DryRun, Smoke: c.Smoke}
	if options.Signature, err = c.signPlugin(ctx, out, archive, c.Namespace); err != nil {
		return err
	}
	staged, err := c.connect(out).StagePlugin(ctx, archive, options)
	return out.finish(staged, err, func() {
		switch name := staged.Namespace + "/" + staged.Name + "@" + staged.Version; {
		case c.DryRun:
			out.line("%s passed its checks.", name)
		case staged.Created:
			out.line("Staged %s. 'skillshub plugin activate %[1]s' puts it in force.", name)
		default:
			out.line("%s is staged already.", name)
		}
		if staged.Signature != nil {
			out.line("Signature: %s", describeSignature(staged.Signature))
		}
		out.warn(staged.Warnings)
		out.findings(staged.Findings)
	})
}

// packPlugin returns an archive unchanged. Given a folder, or the plugin.yaml in one, it zips the folder.
func packPlugin(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() && !slices.Contains([]string{"plugin.yaml", "plugin.yml"}, info.Name()) {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		// One byte over the limit is enough for the hub to refuse it as too large.
		return io.ReadAll(io.LimitReader(file, bundle.MaxPacked+1))
	} else if !info.IsDir() {
		path = filepath.Dir(path)
	}
	files, err := bundle.FromFS(os.DirFS(path), "")
	if err != nil {
		return nil, err
	}
	return files.Zip(), nil
}

type pluginActivateCommand struct {
	Plugin         reference `arg:"" help:"NAMESPACE/NAME@VERSION."`
	Namespaces     []string  `env:"-" placeholder:"PATTERN" help:"The namespaces that its hooks reach, beside its own. The default leaves them as they are."`
	AcceptFindings bool      `env:"-" help:"Activate it although its scan found something severe."`
	pluginSmokeFlag
	hubFlags
}

func (c *pluginActivateCommand) Validate() error {
	return c.Plugin.requireVersion("name the version to activate, as 'skillshub plugin show' lists it")
}

func (c *pluginActivateCommand) Run(ctx context.Context, out *Output) error {
	wanted := api.Activation{Version: c.Plugin.version, Namespaces: c.Namespaces, AcceptFindings: c.AcceptFindings}
	plugin, err := c.connect(out).ActivatePlugin(ctx, c.Plugin.namespace, c.Plugin.name, wanted, c.Smoke)
	return out.finish(plugin, err, func() { out.line("%s@%s is active.", c.Plugin.id(), plugin.Active) })
}

type pluginRollbackCommand struct{ wholePlugin }

func (c *pluginRollbackCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	plugin, err := hub.Plugin(ctx, c.Plugin.namespace, c.Plugin.name)
	if err != nil {
		return err
	} else if plugin.Previous == "" {
		return fmt.Errorf("%s has no earlier version to go back to: activate one by its number, or deactivate the plugin", c.Plugin.id())
	}
	plugin, err = hub.ActivatePlugin(ctx, plugin.Namespace, plugin.Name, api.Activation{Version: plugin.Previous}, "")
	return out.finish(plugin, err, func() { out.line("Rolled %s back to %s.", c.Plugin.id(), plugin.Active) })
}

type pluginDeactivateCommand struct {
	wholePlugin
	confirmFlags
}

func (c *pluginDeactivateCommand) Run(ctx context.Context, out *Output) error {
	if err := c.confirmAtTerminal(ctx, out, "deactivate "+c.Plugin.id()+", and delete its jobs' history"); err != nil {
		return err
	}
	plugin, err := c.connect(out).DeactivatePlugin(ctx, c.Plugin.namespace, c.Plugin.name)
	return out.finish(plugin, err, func() { out.line("Deactivated %s. Its versions stay staged.", c.Plugin.id()) })
}

type pluginRemoveCommand struct {
	wholePlugin
	confirmFlags
}

func (c *pluginRemoveCommand) Run(ctx context.Context, out *Output) error {
	if err := c.confirmAtTerminal(ctx, out, "remove "+c.Plugin.id()+" with all its versions"); err != nil {
		return err
	}
	err := c.connect(out).RemovePlugin(ctx, c.Plugin.namespace, c.Plugin.name)
	id := c.Plugin.id()
	return out.finish(map[string]string{"removed": id}, err, func() { out.line("Removed %s, and retired its skills.", id) })
}
