package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"strings"
	"time"

	"skillshub/internal/adapter/logging"
	"skillshub/internal/cli"
	"skillshub/internal/runner"
	"skillshub/internal/service/secrets"
	"skillshub/internal/transport"
	"skillshub/internal/transport/script"
)

type runnerCommand struct {
	Listen string `default:"127.0.0.1:8081" env:"SKILLSHUB_RUNNER_LISTEN" help:"The address to serve on."`
	scriptFlags
	MaxScripts uint16 `group:"Limits" default:"8" help:"Scripts that run at once."`
	MaxQueue   uint16 `group:"Limits" default:"64" help:"Calls that may wait in the queue."`
	CacheSize  size   `group:"Limits" default:"1GiB" help:"Packages kept on disk."`
	CacheDir   string `type:"path" placeholder:"PATH" help:"Where packages are kept (default: the temporary folder)."`

	LogFormat string     `group:"Logs" enum:"text,json" default:"text" help:"text or json."`
	LogLevel  slog.Level `group:"Logs" default:"info" help:"debug, info, warn or error."`
}

// Help is kong's hook for the longer description.
func (c *runnerCommand) Help() string {
	return "It takes calls from a hub that has its address in --runner-url. Both need the same $" + runner.SecretVariable + "."
}

// Validate is kong's hook.
func (c *runnerCommand) Validate() error {
	if c.MaxScripts == 0 {
		return errors.New("--max-scripts must be above 0")
	}
	return errors.Join(runner.CheckSecret(runnerSecret()), c.check())
}

func (c *runnerCommand) Run(ctx context.Context, out *cli.Output) error {
	logger := logging.New(out.Stderr, c.LogFormat == "json", c.LogLevel)
	listener, address, err := listen(ctx, c.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	defer listener.Close()
	scripts, err := c.open(ctx, runner.Options{
		MaxScripts: int(c.MaxScripts), Queue: int(c.MaxQueue), CacheDir: c.CacheDir, CacheBytes: int64(c.CacheSize),
	}, logger)
	if err != nil {
		return err
	}
	server, failed := serve(listener, scripts.Handler(runnerSecret()), logger)
	_, _ = fmt.Fprintf(out.Stdout, "The runner is ready at http://%s\n", reachable(address))
	select {
	case <-ctx.Done():
	case err = <-failed:
	}

	// A killed script has an unknown outcome, so wait for the longest timeout that one can have.
	scripts.Drain()
	logger.Info("draining")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Duration(c.MaxTimeout)+time.Second)
	defer cancel()
	return errors.Join(err, server.Shutdown(ctx), server.Close(), scripts.Close())
}

type runCommand struct {
	cli.Trial
	scriptFlags
}

// Validate is kong's hook.
func (c *runCommand) Validate() error { return c.check() }

func (c *runCommand) Run(ctx context.Context, out *cli.Output) error {
	logger := logging.New(out.Stderr, false, slog.LevelError)
	scripts, err := c.open(ctx, runner.Options{MaxScripts: 1, CacheBytes: math.MaxInt64}, logger)
	if err != nil {
		return err
	}
	defer scripts.Close()
	return c.Try(ctx, out, scripts, c.Writable)
}

// runnerFlags tell the hub where its runner is.
type runnerFlags struct {
	RunnerURL string `group:"Gateway" placeholder:"URL" help:"Where 'skillshub runner' serves. Without one, scripts can be installed but not called. Both need the same $SKILLSHUB_RUNNER_SECRET."`
}

func (f runnerFlags) checkRunner() error {
	if f.RunnerURL == "" {
		return nil
	}
	if secrets.Origin(f.RunnerURL) == "" || strings.ContainsAny(f.RunnerURL, "@?#") {
		return errors.New("--runner-url must be a URL such as http://127.0.0.1:8081, with no password or query")
	}
	return runner.CheckSecret(runnerSecret())
}

func (f runnerFlags) runner() transport.Transport {
	if f.RunnerURL == "" {
		return nil
	}
	return script.New(f.RunnerURL, runnerSecret())
}

func runnerSecret() string { return strings.TrimSpace(os.Getenv(runner.SecretVariable)) }
