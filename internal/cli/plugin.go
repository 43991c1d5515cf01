package cli

import (
	"context"
	"errors"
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
	Activate   pluginActivateCommand   `cmd:"" help:"Switch skills, hooks and jobs to a staged version."`
	Rollback   pluginRollbackCommand   `cmd:"" help:"Activate the version that was in force before."`
	Deactivate pluginDeactivateCommand `cmd:"" help:"Take a plugin out of force, and keep its versions."`
	List       pluginListCommand       `cmd:"" help:"List plugins."`
	Show       pluginShowCommand       `cmd:"" help:"Describe a plugin, or one of its versions."`
	Remove     pluginRemoveCommand     `cmd:"" help:"Deactivate a plugin, and forget it."`
}

type pluginSmokeFlag struct {
	Smoke string `env:"-" enum:",execute" default:"" placeholder:"execute" help:"Allow smoke invokes that could really act."`
}

// wholePlugin is the argument of a command that acts on no one version.
type wholePlugin struct {
	Plugin reference `arg:"" help:"NAMESPACE/NAME."`
	formatFlags
	hubFlags
}

// Validate is kong's hook.
func (c *wholePlugin) Validate() error {
	if c.Plugin.version != "" {
		return fmt.Errorf("this acts on the whole plugin: write %s, with no version", c.Plugin.id())
	}
	return nil
}

type pluginStageCommand struct {
	Path      string `arg:"" help:"The folder that holds plugin.yaml, or its zip or tar.gz."`
	Namespace string `env:"-" required:"" placeholder:"NS" help:"The plugin's namespace."`
	DryRun    bool   `env:"-" help:"Run every check, and store nothing."`
	pluginSmokeFlag
	formatFlags
	hubFlags
}

func (c *pluginStageCommand) Run(ctx context.Context, out *Output) error {
	archive, err := packPlugin(c.Path)
	if err != nil {
		return err
	}
	staged, err := c.connect(out).StagePlugin(ctx, archive, api.PublishOptions{Namespace: c.Namespace, DryRun: c.DryRun, Smoke: c.Smoke})
	if err != nil {
		return err
	}
	out.result(staged, func() {
		switch name := staged.Namespace + "/" + staged.Name + "@" + staged.Version; {
		case c.DryRun:
			out.line("%s passed its checks.", name)
		case staged.Created:
			out.line("Staged %s. 'skillshub plugin activate %[1]s' puts it in force.", name)
		default:
			out.line("%s is staged already.", name)
		}
		out.warn(staged.Warnings)
		out.findings(staged.Findings)
	})
	return nil
}

// packPlugin takes an archive as it is, and packs a folder or the one that a plugin.yaml is in.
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
		// The hub refuses the one byte too many.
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
	formatFlags
	hubFlags
}

// Validate is kong's hook.
func (c *pluginActivateCommand) Validate() error {
	if c.Plugin.version == "" {
		return errors.New("name the version to activate, as 'skillshub plugin show' lists it: write NAMESPACE/NAME@VERSION")
	}
	return nil
}

func (c *pluginActivateCommand) Run(ctx context.Context, out *Output) error {
	wanted := api.Activation{Version: c.Plugin.version, Namespaces: c.Namespaces, AcceptFindings: c.AcceptFindings}
	plugin, err := c.connect(out).ActivatePlugin(ctx, c.Plugin.namespace, c.Plugin.name, wanted, c.Smoke)
	if err == nil {
		out.result(plugin, func() { out.line("%s@%s is active.", c.Plugin.id(), plugin.Active) })
	}
	return err
}

type pluginRollbackCommand struct {
	wholePlugin
}

func (c *pluginRollbackCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	plugin, err := hub.Plugin(ctx, c.Plugin.namespace, c.Plugin.name)
	if err != nil {
		return err
	} else if plugin.Previous == "" {
		return fmt.Errorf("%s has no earlier version to go back to: activate one by its number, or deactivate the plugin", c.Plugin.id())
	}
	if plugin, err = hub.ActivatePlugin(ctx, plugin.Namespace, plugin.Name, api.Activation{Version: plugin.Previous}, ""); err == nil {
		out.result(plugin, func() { out.line("Rolled %s back to %s.", c.Plugin.id(), plugin.Active) })
	}
	return err
}

type pluginDeactivateCommand struct{ wholePlugin }

func (c *pluginDeactivateCommand) Run(ctx context.Context, out *Output) error {
	plugin, err := c.connect(out).DeactivatePlugin(ctx, c.Plugin.namespace, c.Plugin.name)
	if err == nil {
		out.result(plugin, func() { out.line("Deactivated %s. Its versions stay staged.", c.Plugin.id()) })
	}
	return err
}

type pluginRemoveCommand struct{ wholePlugin }

func (c *pluginRemoveCommand) Run(ctx context.Context, out *Output) error {
	err := c.connect(out).RemovePlugin(ctx, c.Plugin.namespace, c.Plugin.name)
	if err == nil {
		out.result(map[string]string{"removed": c.Plugin.id()}, func() { out.line("Removed %s, and retired its skills.", c.Plugin.id()) })
	}
	return err
}
