// Command skillshub is the hub, and its command line.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"skillshub/internal/adapter/localpg"
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/cli"
)

type grammar struct {
	cli.Commands
	Serve   serveCommand   `cmd:"" group:"operate" help:"Run the hub."`
	Migrate migrateCommand `cmd:"" group:"operate" help:"Bring the database's schema up to date. serve does this too."`
	Runner  runnerCommand  `cmd:"" group:"operate" help:"Run the scripts of a hub, in a sandbox."`
	Try     runCommand     `cmd:"" group:"publish" name:"run" help:"Try a script here, as a runner would run it."`
}

func main() {
	sandbox.Init()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Restore the default handler after the first signal, so that a second one kills the process.
	context.AfterFunc(ctx, stop)

	// With no home folder there is no default, and only a private Postgres needs one.
	dataDir, _ := localpg.DefaultDataDir()
	vars := kong.Vars{"data_dir": dataDir}
	if build, ok := debug.ReadBuildInfo(); ok {
		vars["version"] = build.Main.Version
	}
	os.Exit(cli.Run(ctx, &grammar{}, os.Args[1:], os.Stdout, os.Stderr, vars))
}
