package cli

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/pluginfile"
)

type pluginWatchCommand struct {
	Dir       string        `arg:"" type:"existingdir" help:"A plugin's folder, or a folder of them."`
	Namespace string        `env:"-" required:"" placeholder:"NS" help:"The plugins' namespace."`
	Interval  time.Duration `env:"-" default:"1s" help:"How often to look for changes."`
	pluginSmokeFlag
	hubFlags
}

// watched holds states of a plugin's folder: each is a digest of its files, or why they cannot be read.
type watched struct {
	// seen is from the last look, and tried is the last that needs no other attempt.
	seen, tried string
	// failure was printed for the last attempt, or is empty.
	failure string
}

func (c *pluginWatchCommand) Validate() error {
	if c.Interval <= 0 {
		return errors.New("--interval must be positive, such as 1s")
	}
	return nil
}

func (c *pluginWatchCommand) Run(ctx context.Context, out *Output) error {
	hub, folders := c.connect(out), map[string]*watched{}
	out.note("watching %s, which holds %d plugins", c.Dir, len(pluginFolders(c.Dir)))
	for {
		for _, folder := range pluginFolders(c.Dir) {
			if folders[folder] == nil {
				folders[folder] = &watched{}
			}
			if !c.look(ctx, out, hub, folder, folders[folder]) {
				continue
			}
			// A plugin that failed may have required this one.
			for _, other := range folders {
				if other.failure != "" {
					other.tried = ""
				}
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(c.Interval):
		}
	}
}

// look reports whether it activated a change. It waits until two looks agree, so that half of an edit is not staged.
func (c *pluginWatchCommand) look(ctx context.Context, out *Output, hub *client.Client, folder string, w *watched) bool {
	files, state, err := readWatched(folder)
	if state != w.seen {
		w.seen, w.failure = state, ""
		return false
	}
	if state == w.tried {
		return false
	}
	w.tried = state
	var staged *api.PluginVersion
	if err == nil {
		if staged, err = c.activate(ctx, hub, files); err != nil && !isRefusal(err) {
			w.tried = ""
		}
	}
	if err != nil {
		if ctx.Err() == nil && err.Error() != w.failure {
			out.printProblem(folder, asProblem(err))
			out.note("  what was active stays in force")
		}
		w.failure = err.Error()
		return false
	}
	w.failure = ""
	out.result(staged, func() {
		out.line("%s: %s/%s@%s is active.", folder, staged.Namespace, staged.Name, staged.Version)
		out.warn(staged.Warnings)
	})
	return true
}

// isRefusal reports whether the same files would fail again.
func isRefusal(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Status < http.StatusInternalServerError && problem.Status != http.StatusTooManyRequests
}

// activate stages files and activates them. A version never changes, so an edit that keeps its number gets a later patch.
func (c *pluginWatchCommand) activate(ctx context.Context, hub *client.Client, files *bundle.Bundle) (*api.PluginVersion, error) {
	plugin, err := pluginfile.Read(files, c.Namespace)
	if err != nil {
		return nil, err
	}
	options := api.PublishOptions{Namespace: c.Namespace, Smoke: c.Smoke}
	staged, err := hub.StagePlugin(ctx, files.Zip(), options)
	for version := plugin.Version; versionIsTaken(err, plugin.File); {
		if version, err = laterPatch(ctx, hub, plugin.ID, version); err != nil {
			return nil, err
		}
		file := files.File(plugin.File)
		compact, _ := jsonyaml.JSONOrYAML(file.Data) // pluginfile has read it
		file.Data = []byte(jsonyaml.ValueOf(compact).With("version", jsonyaml.Quote(version)))
		staged, err = hub.StagePlugin(ctx, files.Zip(), options)
	}
	if err != nil {
		return nil, err
	}
	_, err = hub.ActivatePlugin(ctx, staged.Namespace, staged.Name, api.Activation{Version: staged.Version}, c.Smoke)
	return staged, err
}

func versionIsTaken(err error, pluginFile string) bool {
	return err != nil && slices.ContainsFunc(asProblem(err).Errors, func(fault api.Fault) bool {
		return fault.Code == "version_exists" && fault.File == pluginFile && fault.Pointer == "/version"
	})
}

// laterPatch returns the highest staged patch above a version, which an earlier watch may have made of the same files, or else the next.
func laterPatch(ctx context.Context, hub *client.Client, id skill.ID, version string) (string, error) {
	taken, err := skill.ParseVersion(version)
	if err != nil {
		return "", err
	}
	if known, err := hub.Plugin(ctx, id.Namespace, id.Name); err == nil {
		for _, staged := range known.Versions {
			other, err := skill.ParseVersion(staged.Version)
			if err == nil && other.GreaterThan(taken) && other.Major() == taken.Major() && other.Minor() == taken.Minor() {
				return staged.Version, nil
			}
		}
	}
	return taken.IncPatch().String(), nil
}

// pluginFolders returns dir if it is a plugin, and otherwise the plugins in it.
func pluginFolders(dir string) (folders []string) {
	if isPlugin(dir) {
		return []string{dir}
	}
	entries, _ := os.ReadDir(dir) // it may be back at the next look
	for _, entry := range entries {
		if folder := filepath.Join(dir, entry.Name()); !strings.HasPrefix(entry.Name(), ".") && isPlugin(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func isPlugin(folder string) bool {
	return slices.ContainsFunc([]string{"plugin.yaml", "plugin.yml", "plugin.json"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}

// readWatched leaves out editors' swap and backup files.
func readWatched(folder string) (files *bundle.Bundle, state string, err error) {
	if files, err = bundle.FromFS(os.DirFS(folder), ""); err != nil {
		return nil, err.Error(), err
	}
	files.Files = slices.DeleteFunc(files.Files, func(file bundle.File) bool {
		return path.Ext(file.Path) == ".swp" || strings.HasSuffix(file.Path, "~")
	})
	return files, bundle.Digest(files.Zip()), nil
}
