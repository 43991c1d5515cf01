package cli

import (
	"cmp"
	"context"
	"slices"

	"skillshub/internal/cli/install"
)

type listCommand struct {
	folderFlags
	hubFlags
}

func (c *listCommand) Run(ctx context.Context, out *Output) error {
	root, dir, err := c.target().Place(".")
	if err != nil {
		return err
	}
	// The lock is only read, so that listing makes no folder and waits for no install.
	lock := &install.Lock{Root: root}
	if lock.Entries, err = install.ReadLock(root); err != nil {
		return err
	}
	in := &install.Installer{Hub: c.connect(out), Lock: lock}
	listed, err := in.List(ctx, c.entries(lock, dir))
	return out.finish(listed, err, func() {
		rows := [][]string{{"SKILL", "VERSION", "RANGE", "FILES", "FOLDER"}}
		for _, one := range listed {
			rows = append(rows, []string{one.Skill, one.Version, cmp.Or(one.Range, "(dependency)"), string(one.Files), one.Folder})
		}
		out.tableOr(rows, "No skill is installed here. 'skillshub skills' lists those of the hub.")
	})
}

type removeCommand struct {
	Names []string `arg:"" name:"name" help:"NAMESPACE/NAME, or just NAME."`
	Force bool     `env:"-" help:"Delete a folder even if it has local edits."`
	folderFlags
	confirmFlags
	hubFlags
}

func (c *removeCommand) Run(ctx context.Context, out *Output) error {
	root, dir, err := c.target().Place(".")
	if err != nil {
		return err
	}
	// Opening the lock would make its folder.
	if entries, err := install.ReadLock(root); err != nil || len(entries) == 0 {
		return cmp.Or(err, nothingLocked(&install.Lock{Root: root}, dir))
	}
	lock, err := install.OpenLock(ctx, root)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	named, err := install.Select(c.entries(lock, dir), c.Names)
	if err != nil {
		return err
	}
	going, err := lock.Removal(named)
	if err != nil {
		return err
	}
	var folders []string
	for _, entry := range going {
		folders = append(folders, entry.Folder)
	}
	slices.Sort(folders)
	if err := c.confirm(ctx, out, "delete "+commaList(folders)); err != nil {
		return err
	}
	in := &install.Installer{Hub: c.connect(out), Lock: lock, Force: c.Force}
	changes, err := in.Remove(ctx, going)
	return out.finish(map[string]any{"changes": changes, "failures": []any{}}, err, func() {
		for _, change := range changes {
			out.line("Removed %s@%s from %s", change.Skill, change.Version, change.Folder)
		}
	})
}
