package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/domain/health"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/learning"
	"skillshub/internal/service/secrets"
)

const adminTokenVariable = "SKILLSHUB_ADMIN_TOKEN" //nolint:gosec // its name, not its value

type serveCommand struct {
	Listen string `default:"127.0.0.1:8080" help:"The address to serve on."`
	databaseFlags
	PublicURL string `placeholder:"URL" help:"How callers reach the hub (default: from the request)."`
	Demo      bool   `help:"Also serve and publish a few example skills."`

	DrainDelay api.Duration `default:"0s" help:"After SIGTERM, how long to go on serving while /readyz fails, so that a balancer can stop sending."`

	EndpointAllow  *addresses `group:"Access" placeholder:"CIDR,..." help:"Private addresses that the hub may call (default: loopback if it runs its own PostgreSQL and listens on loopback, else none)."`
	RequireAuth    bool       `group:"Access" help:"Make reads need a token too."`
	OIDCConfig     string     `group:"Access" name:"oidc-config" placeholder:"FILE" help:"OpenID Connect providers, and what their claims grant. The console's client secret is read from $SKILLSHUB_OIDC_CLIENT_SECRET."`
	RateLimit      int        `group:"Access" default:"200" help:"Requests a second for each caller on each replica; 0 is no limit."`
	TrustedProxies addresses  `group:"Access" placeholder:"CIDR,..." help:"Proxies whose X-Forwarded-For names the caller."`

	MaxConcurrent uint16       `group:"Gateway" default:"128" help:"Concurrent calls to one skill's endpoint, from each replica."`
	BreakerPause  api.Duration `group:"Gateway" default:"5s" help:"How long the circuit breaker stays open for an endpoint that keeps failing."`
	CallRetention api.Duration `group:"Gateway" default:"7d" help:"How long the call log is kept."`
	LogParams     bool         `group:"Gateway" help:"Keep each call's params in the call log."`
	ProbeInterval api.Duration `group:"Gateway" default:"6h" help:"About how often each endpoint is probed; 0 is never."`
	runnerFlags
	scheduleFlags

	EmbeddingModel   string       `group:"Discovery" placeholder:"NAME" help:"A model on Hugging Face, or a folder, to search by meaning too. With --embedding-url, the model to ask that server for."`
	EmbeddingURL     string       `group:"Discovery" placeholder:"URL" help:"An OpenAI-compatible embedding server. Its key is read from $SKILLSHUB_EMBEDDING_API_KEY."`
	EmbeddingTimeout api.Duration `group:"Discovery" default:"1s" help:"How long a query waits for the embedder before it is answered lexically."`
	LogSearches      *bool        `group:"Discovery" help:"Keep searches, learn from those that a call or an install follows, and list the rest (default: on with --demo)."`
	SearchRetention  api.Duration `group:"Discovery" default:"90d" help:"How long searches and learned requests are kept."`

	ZombieAfter   api.Duration `group:"Sweeper" default:"60d" help:"How long a skill may go unused."`
	ZombieGrace   api.Duration `group:"Sweeper" default:"30d" help:"How long a zombie has before it is retired."`
	SweepInterval api.Duration `group:"Sweeper" default:"1h" help:"How often to sweep; 0 is only on request."`

	LogFormat     string     `group:"Logs" enum:"text,json" default:"text" help:"text or json."`
	LogLevel      slog.Level `group:"Logs" default:"info" help:"debug, info, warn or error."`
	MetricsListen string     `group:"Logs" placeholder:"ADDRESS" help:"Serve /metrics on this address, instead of the main one."`
	ProfileListen string     `group:"Logs" placeholder:"ADDRESS" help:"Serve Go's profiler at /debug/pprof/ on this address, which needs no token."`
}

// Validate is called by kong, and its error is a usage error.
func (c *serveCommand) Validate() error {
	faults := []error{c.checkRunner(), c.checkSchedules()}
	if c.ZombieAfter == 0 || c.ZombieGrace == 0 {
		faults = append(faults, errors.New("--zombie-after and --zombie-grace must be above 0: to stop sweeping, set --sweep-interval 0"))
	}
	if c.RateLimit < 0 {
		faults = append(faults, errors.New("--rate-limit must not be negative: 0 is no limit"))
	}
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		faults = append(faults, fmt.Errorf("--listen is %q: write an address and a port, such as 127.0.0.1:8080", c.Listen))
	}
	if _, _, err := net.SplitHostPort(c.MetricsListen); err != nil && c.MetricsListen != "" {
		faults = append(faults, fmt.Errorf("--metrics-listen is %q: write an address and a port, such as 127.0.0.1:9464", c.MetricsListen))
	}
	if c.PublicURL != "" && secrets.Origin(c.PublicURL) == "" {
		faults = append(faults, fmt.Errorf("--public-url is %q: write a URL such as https://hub.example.com", c.PublicURL))
	}
	if c.MaxConcurrent == 0 || c.BreakerPause == 0 || c.CallRetention == 0 || c.EmbeddingTimeout == 0 {
		faults = append(faults, errors.New("--max-concurrent, --breaker-pause, --call-retention and --embedding-timeout must be above 0"))
	}
	if c.SearchRetention == 0 {
		faults = append(faults, errors.New("--search-retention must be above 0"))
	}
	if secret := adminToken(); secret != "" {
		faults = append(faults, auth.CheckAdminSecret(secret))
	}
	return errors.Join(faults...)
}

func adminToken() string { return strings.TrimSpace(os.Getenv(adminTokenVariable)) }

// config builds the hub's configuration from the flags. The caller adds the database and KeepAdminToken.
func (c *serveCommand) config(listening netip.AddrPort, logger *slog.Logger) hub.Config {
	var allow addresses
	if c.EndpointAllow != nil {
		allow = *c.EndpointAllow
	} else if c.external() == "" && listening.Addr().IsLoopback() {
		allow = addresses{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	}
	return hub.Config{
		AdminToken:    adminToken(),
		Guard:         outbound.NewGuard(allow),
		Runner:        c.runner(),
		Schedules:     c.schedules(),
		RequireAuth:   c.RequireAuth,
		RateLimit:     c.RateLimit,
		PublicURL:     c.PublicURL,
		ProbeInterval: time.Duration(c.ProbeInterval),
		Gateway: gateway.Settings{
			MaxConcurrent: int(c.MaxConcurrent), BreakerPause: time.Duration(c.BreakerPause),
			Retention: time.Duration(c.CallRetention), LogParams: c.LogParams,
		},
		Learning:         learning.Settings{LogSearches: *cmp.Or(c.LogSearches, &c.Demo), Retention: time.Duration(c.SearchRetention)},
		TrustedProxies:   c.TrustedProxies,
		Policy:           health.Policy{ZombieAfter: time.Duration(c.ZombieAfter), Grace: time.Duration(c.ZombieGrace)},
		SweepInterval:    time.Duration(c.SweepInterval),
		EmbeddingTimeout: time.Duration(c.EmbeddingTimeout),
		MetricsElsewhere: c.MetricsListen != "",
		Logger:           logger,
		Now:              time.Now,
	}
}

// addresses is a list of CIDRs or single addresses. Each use of its flag adds to it.
type addresses []netip.Prefix

func (a *addresses) UnmarshalText(text []byte) error {
	for _, item := range api.SplitList(string(text)) {
		if item == "none" {
			continue
		}
		prefix, err := netip.ParsePrefix(item)
		if address, notAddress := netip.ParseAddr(item); notAddress == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not a CIDR: write one such as 10.0.0.0/8, an address, or none", item)
		}
		*a = append(*a, prefix)
	}
	return nil
}
