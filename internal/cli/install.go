package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/cli/install"
)

// folderFlags choose a skills folder.
type folderFlags struct {
	Agent  string `env:"-" short:"a" xor:"agent" offers:"claude-code codex hermes cursor gemini-cli github-copilot opencode openclaw" help:"Whose skills folder: claude-code, codex, hermes, cursor, gemini-cli, github-copilot, opencode or openclaw."`
	Global bool   `env:"-" short:"g" xor:"global" help:"Use the agent's folder in your home, and not in this project."`
	Dir    string `env:"-" xor:"agent,global" placeholder:"DIR" help:"Use this skills folder."`
}

// installFlags are common to install and update.
type installFlags struct {
	folderFlags
	Force            bool `env:"-" help:"Replace a folder that has local edits, or that skillshub did not install."`
	RequireSignature bool `env:"-" help:"Refuse what is not signed, dependencies too."`
	AcceptSigner     bool `env:"-" help:"Accept a signer other than the one in the lock file, or none."`
	hubFlags
}

func (f *folderFlags) target() install.Target {
	return install.Target{Agent: f.Agent, Dir: f.Dir, Global: f.Global}
}

func (f *folderFlags) Validate() error { return f.target().Check() }

type installFunc func(in *install.Installer, dir string) (install.Report, error)

// withInstaller runs work while it holds the lock file, and prints the report.
func (f *installFlags) withInstaller(ctx context.Context, out *Output, work installFunc) error {
	root, dir, err := f.target().Place(".")
	if err != nil {
		return err
	}
	lock, err := install.OpenLock(ctx, root)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	report, err := work(&install.Installer{
		Hub: f.connectPatiently(out), Lock: lock, Force: f.Force, RequireSignature: f.RequireSignature, AcceptSigner: f.AcceptSigner,
	}, dir)
	if err != nil {
		return err
	}
	return out.report(report)
}

// entries returns the locked skills: all of them, or those in the folder that the flags name.
func (f *folderFlags) entries(lock *install.Lock, dir string) []install.Entry {
	return slices.DeleteFunc(slices.Clone(lock.Entries), func(entry install.Entry) bool {
		return f.target() != (install.Target{}) && entry.Dir() != dir
	})
}

func nothingLocked(lock *install.Lock, dir string) error {
	return fmt.Errorf("%s names no skill in %s: install one with 'skillshub install NAMESPACE/NAME'",
		filepath.Join(lock.Root, install.LockName), filepath.Join(lock.Root, dir))
}

type installCommand struct {
	Skills []string `arg:"" optional:"" name:"skill" help:"NAMESPACE/NAME[@RANGE]. With none, what the lock file names."`
	installFlags
}

func (c *installCommand) Validate() error {
	for _, text := range c.Skills {
		if _, err := install.ParseWant(text); err != nil && !isToolName(text) {
			return err
		}
	}
	return c.folderFlags.Validate()
}

func (c *installCommand) wanted(ctx context.Context, hub *client.Client) (wanted []install.Want, err error) {
	for _, text := range c.Skills {
		if text, err = resolveToolName(ctx, hub, text); err != nil {
			return nil, err
		}
		want, err := install.ParseWant(text)
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, want)
	}
	return wanted, nil
}

func (c *installCommand) Run(ctx context.Context, out *Output) error {
	return c.withInstaller(ctx, out, func(in *install.Installer, dir string) (install.Report, error) {
		if len(c.Skills) > 0 {
			wanted, err := c.wanted(ctx, in.Hub)
			if err != nil {
				return install.Report{}, err
			}
			return in.Install(ctx, dir, wanted), nil
		}
		if entries := c.entries(in.Lock, dir); len(entries) > 0 {
			return in.Restore(ctx, entries, ""), nil
		}
		// The flags name a folder with no skills yet, so install there what the project's lock file pins.
		entries, err := install.ReadLock(".")
		if err == nil && len(entries) == 0 {
			err = nothingLocked(in.Lock, dir)
		}
		return in.Restore(ctx, entries, dir), err
	})
}

type updateCommand struct {
	Names []string `arg:"" optional:"" name:"name" help:"NAMESPACE/NAME, or just NAME. With none, all that the lock file names."`
	installFlags
}

func (c *updateCommand) Run(ctx context.Context, out *Output) error {
	return c.withInstaller(ctx, out, func(in *install.Installer, dir string) (install.Report, error) {
		entries := c.entries(in.Lock, dir)
		if len(entries) == 0 {
			return install.Report{}, nothingLocked(in.Lock, dir)
		}
		entries, err := install.Select(entries, c.Names)
		return in.Update(ctx, entries), err
	})
}

// report prints what an install or an update did, and fails if any of it did.
func (o *Output) report(report install.Report) error {
	type failure struct {
		Skill string       `json:"skill"`
		Error *api.Problem `json:"error"`
	}
	failures := []failure{}
	for _, one := range report.Failures {
		failures = append(failures, failure{one.Skill, asProblem(one.Err)})
	}
	o.result(map[string]any{"changes": append([]install.Change{}, report.Changes...), "failures": failures}, func() {
		for _, change := range report.Changes {
			o.change(change)
		}
		for _, one := range failures {
			o.printProblem(one.Skill, one.Error)
		}
	})
	if len(failures) > 0 {
		return errReported
	}
	return nil
}

func (o *Output) change(change install.Change) {
	release, signed := change.Skill+"@"+change.Version, ""
	if change.Signer != "" {
		signed = ", signed by " + change.Signer
	}
	switch {
	case change.Action == install.Noted:
		o.line("%s is needed too, and is not a package: there is nothing to install", release)
	case change.Action == install.Removed:
		o.line("Removed %s, which nothing needs any more", release)
	case change.Action == install.Unchanged:
		o.line("%s is up to date in %s", release, change.Folder)
	case change.Previous != "":
		o.line("Updated %s from %s to %s in %s%s", change.Skill, change.Previous, change.Version, change.Folder, signed)
	default:
		o.line("Installed %s in %s%s", release, change.Folder, signed)
	}
	for _, warning := range change.Warnings {
		o.note("  warning: %s", warning)
	}
	if change.Action != install.Unchanged {
		o.findings(change.Findings)
	}
}
