package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/cli/bridge"
	"skillshub/internal/cli/mcpconfig"
)

const (
	bridgeSecretVariable = "SKILLSHUB_BRIDGE_SECRET"
	minBridgeSecret      = 16
	bridgeDrainTimeout   = 20 * time.Second
)

type bridgeCommand struct {
	Command     []string     `arg:"" optional:"" help:"The server's command line, after --."`
	Listen      string       `env:"-" default:"127.0.0.1:8090" help:"The address to serve on."`
	MaxSessions uint16       `env:"-" default:"32" help:"Processes that run at once. A new session ends the one that has been idle longest."`
	IdleTimeout api.Duration `env:"-" default:"15m" help:"How long an unused session keeps its process."`
	Config      string       `env:"-" and:"config" placeholder:"FILE" help:"An mcpServers file, for the environment and the default command."`
	Server      string       `env:"-" and:"config" placeholder:"NAME" help:"The server's name in that file."`
}

// Help is kong's hook for the longer description.
func (c *bridgeCommand) Help() string {
	return "Each session has a process of its own. If $" + bridgeSecretVariable +
		" is set, requests must carry it as a bearer token. Any address but loopback needs it."
}

func (c *bridgeCommand) Validate() error {
	switch secret := bridgeSecret(); {
	case len(c.Command) == 0 && c.Config == "":
		return errors.New("give the server's command after --, as in 'skillshub bridge -- uvx mcp-server-time'")
	case c.MaxSessions == 0 || c.IdleTimeout == 0:
		return errors.New("--max-sessions and --idle-timeout must be above 0")
	case secret != "" && len(secret) < minBridgeSecret:
		return fmt.Errorf("%s must have %d or more characters: make one with 'openssl rand -hex 24'", bridgeSecretVariable, minBridgeSecret)
	}
	return nil
}

func (c *bridgeCommand) Run(ctx context.Context, out *Output) error {
	options, err := c.options(ctx)
	if err != nil {
		return err
	}
	options.Logf = out.note
	listener, err := listenForBridge(c.Listen, options.Secret)
	if err != nil {
		return err
	}
	handler := bridge.New(options)
	defer handler.Close()
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	out.line("The bridge is ready at http://%s%s", listener.Addr(), bridge.Path)
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), bridgeDrainTimeout)
	defer cancel()
	return errors.Join(err, server.Shutdown(ctx), server.Close())
}

func (c *bridgeCommand) options(ctx context.Context) (options bridge.Options, err error) {
	var server mcpconfig.Server
	if c.Config != "" {
		if server, err = c.configured(ctx); err != nil {
			return options, err
		}
	}
	options = bridge.Options{
		Command: c.Command, Dir: server.Dir,
		Secret: bridgeSecret(), MaxSessions: int(c.MaxSessions), IdleTimeout: time.Duration(c.IdleTimeout),
		// The server has no use for the bridge's secret or a hub's token, and a tool might reveal them.
		Env: slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "SKILLSHUB_") }),
	}
	for name, value := range server.Env {
		options.Env = append(options.Env, name+"="+value)
	}
	if len(options.Command) == 0 {
		options.Command = server.Command
	}
	program := options.Command[0]
	if server.Dir != "" && strings.Contains(program, "/") && !filepath.IsAbs(program) {
		program = filepath.Join(server.Dir, program)
	}
	if _, err := exec.LookPath(program); err != nil {
		return options, fmt.Errorf("the server cannot be run: %w", err)
	}
	return options, nil
}

// configured returns the entry that --config and --server name.
func (c *bridgeCommand) configured(ctx context.Context) (server mcpconfig.Server, err error) {
	servers, err := readServers(ctx, c.Config)
	if err != nil {
		return server, err
	}
	i := slices.IndexFunc(servers, func(s mcpconfig.Server) bool { return s.Name == c.Server || s.Name == sourceName(c.Server) })
	if i < 0 || len(servers[i].Command) == 0 {
		return server, fmt.Errorf("%s has no server %q with a command", c.Config, c.Server)
	}
	file, pathErr := filepath.Abs(c.Config)
	server, err = servers[i].Expand(file)
	return server, cmp.Or(pathErr, err)
}

func listenForBridge(address, secret string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	if secret == "" && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("anyone who can reach %s could run the server's tools: set %s, or listen on 127.0.0.1",
			address, bridgeSecretVariable)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen", err)
	}
	return listener, nil
}

func bridgeSecret() string { return strings.TrimSpace(os.Getenv(bridgeSecretVariable)) }
