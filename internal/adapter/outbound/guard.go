package outbound

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"skillshub/api"
)

// forbidden holds the addresses that no allowlist can open. Cloud metadata services, which
// hand out credentials, are on link-local addresses and a few others.
var forbidden = []netip.Prefix{
	netip.MustParsePrefix("169.254.0.0/16"),     // link-local
	netip.MustParsePrefix("fe80::/10"),          // link-local
	netip.MustParsePrefix("100.100.100.200/32"), // Alibaba Cloud
	netip.MustParsePrefix("168.63.129.16/32"),   // Azure, though it looks public
	netip.MustParsePrefix("192.0.0.192/32"),     // Oracle Cloud
	netip.MustParsePrefix("fd00:ec2::/32"),      // AWS
	netip.MustParsePrefix("fd20:ce::254/128"),   // Google Cloud
	netip.MustParsePrefix("0.0.0.0/8"),          // dialling 0.0.0.0 reaches this machine
	netip.MustParsePrefix("::/128"),             // and so does ::
	netip.MustParsePrefix("224.0.0.0/3"),        // multicast, reserved and broadcast
	netip.MustParsePrefix("ff00::/8"),           // multicast
}

// tunnels holds IPv6 ranges that carry an IPv4 address, with the byte at which
// it starts. A relay would deliver to that address.
var tunnels = []struct {
	prefix netip.Prefix
	offset int
}{
	{ssrf.IPv6NAT64Prefix, 12},
	{netip.MustParsePrefix("64:ff9b:1::/48"), 12}, // NAT64 for local use
	{netip.MustParsePrefix("2002::/16"), 2},       // 6to4
}

// Guard decides which addresses the hub may call.
type Guard struct {
	allow  []netip.Prefix
	own    []netip.AddrPort
	public *ssrf.Guardian
}

// NewGuard makes a guard that passes public addresses, and those in allow.
func NewGuard(allow []netip.Prefix) *Guard {
	guard := &Guard{public: ssrf.New()}
	for _, prefix := range allow {
		if prefix.Addr().Is4In6() && prefix.Bits() >= 96 {
			prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
		}
		guard.allow = append(guard.allow, prefix)
	}
	return guard
}

// AllowListener allows one port that the hub itself listens on, and no other port of that address.
// Call it before the first request.
func (g *Guard) AllowListener(listener netip.AddrPort) { g.own = append(g.own, listener) }

// Check returns a *Failure if the hub must not call addr, on any port.
func (g *Guard) Check(addr netip.Addr) error {
	// Prefix.Contains matches neither a zoned address nor an IPv4-mapped one.
	addr = addr.WithZone("").Unmap()
	target := tunnelled(addr)
	if !addr.IsValid() || contains(forbidden, target) {
		return Failf(api.ReasonBlockedAddress,
			"%s is a link-local, metadata or non-host address, which even --endpoint-allow cannot open; use the host's own address", addr)
	}
	// On an IPv6-only network, NAT64 is how every public IPv4 host is reached.
	if ssrf.IPv6NAT64Prefix.Contains(addr) && g.public.SafeAddr(target) == nil {
		return nil
	}
	if contains(g.allow, addr) || g.public.SafeAddr(addr) == nil {
		return nil
	}
	return Failf(api.ReasonBlockedAddress,
		"%s is not a public address; use a public one, or start the hub with --endpoint-allow %s",
		addr, netip.PrefixFrom(addr, addr.BitLen()))
}

// Dial connects to an address that the guard passes.
func (g *Guard) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return g.dialer().DialContext(ctx, network, address)
}

func (g *Guard) dialer() *net.Dialer {
	return &net.Dialer{Control: g.control, Timeout: 30 * time.Second}
}

// control runs after a name is resolved and before connecting, which defeats DNS rebinding.
func (g *Guard) control(_, address string, _ syscall.RawConn) error {
	resolved, err := netip.ParseAddrPort(address)
	if err != nil {
		return fmt.Errorf("read the address to dial: %w", err)
	}
	if slices.Contains(g.own, resolved) {
		return nil
	}
	return g.Check(resolved.Addr())
}

// tunnelled returns the IPv4 address that addr carries, or else addr.
func tunnelled(addr netip.Addr) netip.Addr {
	for _, tunnel := range tunnels {
		if tunnel.prefix.Contains(addr) {
			return netip.AddrFrom4([4]byte(addr.AsSlice()[tunnel.offset:]))
		}
	}
	return addr
}

func contains(prefixes []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(prefixes, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
}
