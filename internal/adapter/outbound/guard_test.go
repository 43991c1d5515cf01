package outbound

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
)

// These tests ask the predicate only. Nothing here is dialled.

func allowing(cidrs ...string) *Guard {
	var allow []netip.Prefix
	for _, cidr := range cidrs {
		allow = append(allow, netip.MustParsePrefix(cidr))
	}
	return NewGuard(allow)
}

func TestGuardSortsAddresses(t *testing.T) {
	t.Parallel()
	closed, open := allowing(), allowing("0.0.0.0/0", "::/0")

	for _, public := range []string{"8.8.8.8", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"} {
		assert.NoError(t, closed.Check(netip.MustParseAddr(public)), public)
	}
	for _, private := range []string{
		"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "::1", "::1%lo", "fd12::1",
		"::ffff:127.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::",
	} {
		assert.ErrorContains(t, closed.Check(netip.MustParseAddr(private)), "--endpoint-allow", private)
		assert.NoError(t, open.Check(netip.MustParseAddr(private)), private)
	}
	for _, never := range []string{
		"169.254.169.254", "::ffff:169.254.169.254", "64:ff9b::169.254.169.254", "64:ff9b:1::169.254.169.254", "2002:a9fe:a9fe::",
		"fe80::1", "fe80::1%eth0", "fd00:ec2::254", "fd00:ec2::254%eth0", "100.100.100.200", "168.63.129.16",
		"0.0.0.0", "::", "::ffff:0.0.0.0", "224.0.0.1", "255.255.255.255", "ff02::1",
	} {
		var failure *Failure
		require.ErrorAs(t, open.Check(netip.MustParseAddr(never)), &failure, never)
		assert.Equal(t, api.ReasonBlockedAddress, failure.Reason)
	}
	assert.Error(t, open.Check(netip.Addr{}))
}

func TestGuardOpensOnlyWhatIsListed(t *testing.T) {
	t.Parallel()
	for _, guard := range []*Guard{allowing("10.1.0.0/16"), allowing("10.1.2.3/16"), allowing("::ffff:10.1.0.0/112")} {
		assert.NoError(t, guard.Check(netip.MustParseAddr("10.1.255.255")))
		assert.Error(t, guard.Check(netip.MustParseAddr("10.2.0.0")))
	}
}

func TestGuardJudgesEverySpellingAlike(t *testing.T) {
	t.Parallel()
	guard := allowing()
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.OneOf(rapid.SampledFrom([]byte{0, 10, 127, 172, 192}), rapid.Byte()).Draw(t, "first")
		rest := rapid.SliceOfN(rapid.Byte(), 3, 3).Draw(t, "rest")
		addr := netip.AddrFrom4([4]byte{first, rest[0], rest[1], rest[2]})
		passes := guard.Check(addr) == nil
		if addr.IsPrivate() || !addr.IsGlobalUnicast() {
			require.False(t, passes)
		}
		for _, prefix := range []string{"::ffff:", "64:ff9b::"} {
			spelling := netip.MustParseAddr(prefix + addr.String())
			require.Equal(t, passes, guard.Check(spelling) == nil)
			require.Equal(t, passes, guard.Check(spelling.WithZone("eth0")) == nil)
		}
	})
}
