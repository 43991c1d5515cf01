package main

import (
	"context"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"skillshub/internal/adapter/logging"
	"skillshub/internal/cli"
	"skillshub/internal/search/embedding"
	"skillshub/internal/server/demo"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/secrets"
)

func (c *serveCommand) Run(ctx context.Context, out *cli.Output) error {
	log := logging.NewBatch(out.Stderr)
	defer log.Flush()
	logger := logging.New(log, c.LogFormat == "json", c.LogLevel)
	go tuneGC(ctx)
	listener, address, err := listen(ctx, c.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	defer listener.Close()

	config := c.config(address, logger)
	config.KeepAdminToken = func(secret string) error { return c.keepAdminToken(secret, out.Stdout) }
	if config.SecretKeys, err = secrets.ParseKeys(os.Getenv(secrets.KeyVariable)); err != nil {
		return err
	}
	if config.SSO, err = openSSO(c.OIDCConfig); err != nil {
		return err
	}
	tracer, flushSpans, err := openTracer(ctx, logger)
	if err != nil {
		return err
	}
	defer flushSpans()
	config.Gateway.Tracer = tracer
	if c.EmbeddingModel != "" || c.EmbeddingURL != "" {
		config.Embedder, err = embedding.Open(ctx, embedding.Options{
			Model: c.EmbeddingModel, URL: c.EmbeddingURL, APIKey: os.Getenv("SKILLSHUB_EMBEDDING_API_KEY"), Progress: out.Stderr,
		})
		if err != nil {
			return err
		}
		defer config.Embedder.Close()
	}
	url, stopDatabase, err := c.open(ctx, logger)
	if err != nil {
		return err
	}
	defer stopDatabase()
	config.DatabaseURL, config.ListenURL = url, "http://"+reachable(address).String()

	if c.ProfileListen != "" {
		profiles, _, err := listen(ctx, c.ProfileListen)
		if err != nil {
			return err
		}
		server, _ := serve(profiles, profiler(), logger)
		defer server.Close()
	}

	var demoURL string
	if c.Demo {
		// The examples get their own port, so that the address guard can allow it and nothing else.
		examples, at, err := listen(ctx, "127.0.0.1:0")
		if err != nil {
			return err
		}
		config.Guard.AllowListener(at)
		demoURL = "http://" + at.String()
		server, _ := serve(examples, demo.Handler(config.ListenURL), logger)
		defer server.Close()
	}

	replica, err := hub.Open(ctx, config)
	if err != nil {
		return err
	}
	defer replica.Close()
	stopMetrics, err := c.serveMetrics(ctx, replica.API.Metrics, logger)
	if err != nil {
		return err
	}
	defer stopMetrics()
	if c.Demo {
		// Publish the examples before serving, so that they are there once /readyz passes.
		if err := replica.Start(ctx); err != nil {
			return err
		}
		if err := replica.PublishDemo(ctx, demoURL); err != nil {
			logger.Warn("the demo is incomplete", "error", err)
		}
	}
	server, failed := serve(listener, replica.API, logger)
	server.RegisterOnShutdown(replica.API.EndStreams)
	defer drain(ctx, server, replica, logger)
	if !c.Demo {
		if err := replica.Start(ctx); err != nil {
			return err
		}
	}

	logger.Info("ready", "address", address.String())
	log.Flush()
	c.printBanner(out.Stdout, reachable(address), demoURL)
	select {
	case <-ctx.Done():
		markNotReady(replica, time.Duration(c.DrainDelay), logger)
		return nil
	case err := <-failed:
		return err
	}
}

// keepAdminToken prints a token that the hub generated. With a private PostgreSQL, it also saves the token
// where the command line looks for it.
func (c *serveCommand) keepAdminToken(secret string, stdout io.Writer) error {
	if c.external() == "" {
		if err := os.WriteFile(c.adminTokenFile(), []byte(secret+"\n"), 0o600); err != nil {
			return err
		}
	}
	if adminToken() != "" {
		return nil
	}
	_, err := fmt.Fprintf(stdout, "Admin token, shown only this once: %s\n", secret)
	return err
}

func (c *serveCommand) adminTokenFile() string { return filepath.Join(c.dir(), cli.AdminTokenFile) }

// reachable returns an address at which this machine can reach a listener.
func reachable(listening netip.AddrPort) netip.AddrPort {
	if listening.Addr().IsUnspecified() {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), listening.Port())
	}
	return listening
}

func (c *serveCommand) printBanner(stdout io.Writer, address netip.AddrPort, demoURL string) {
	banner := fmt.Sprintf("Skills Hub is ready at http://%s\nOpen that address in a browser for the console\n", address)
	if c.external() == "" {
		banner += fmt.Sprintf("Its admin token is in %s\n", c.adminTokenFile())
	}
	if demoURL != "" {
		curl := "curl"
		if c.RequireAuth {
			curl += ` -H "Authorization: Bearer $SKILLSHUB_TOKEN"`
		}
		banner += fmt.Sprintf(`
Try:
  %[1]s 'http://%[2]s/v1/skills/discover?q=what+is+a+dollar+worth+in+euros'
  %[1]s -G http://%[2]s/v1/skills/discover --data-urlencode 'q=今天英镑兑港币的汇率'

`, curl, address)
	}
	_, _ = io.WriteString(stdout, banner)
}
