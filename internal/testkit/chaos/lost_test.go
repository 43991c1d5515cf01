//go:build chaos

package chaos

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubtest"
)

// TestAuditFindsLostWrites shows that the audit of TestFaults can fail. The database
// comes back from a stale copy, as it would after a failover to a standby that lags.
func TestAuditFindsLostWrites(t *testing.T) {
	c := &cluster{database: startDatabase(t), endpoint: hubtest.NewEndpoint(t)}
	r := startReplica(t, c.database)
	c.replicas = []*replica{r}
	l := &load{endpoint: c.endpoint.URL, marks: map[mark]int{}}
	publish := func(name string) {
		before := len(l.releases)
		await(t, "the replica takes a publish", func() bool {
			l.publish(&r.entrance, name, 0)
			return len(l.releases) > before
		})
	}
	audit := func() []string {
		c.releases = l.releases
		return c.lost(c.awaitAgreement(t))
	}
	whileStopped := func(script string) {
		require.NoError(t, c.database.Stop())
		command := exec.CommandContext(t.Context(), "sh", "-c", script)
		command.Dir = filepath.Join(c.database.dir, "postgres")
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		c.database.start(t)
	}

	publish("kept")
	publish("yanked")
	whileStopped("cp -a data stale")
	publish("lost")
	l.upload(&r.entrance, "lost-files", 0)
	l.earlier = l.releases[1:2]
	l.revisit(yanking, &r.entrance, 0)
	require.Empty(t, audit())

	whileStopped("rm -r data && mv stale data")
	publish("later")
	lost := audit()
	require.Len(t, lost, 3, "%q", lost)
	for i, name := range []string{"/yanked/", "/lost/", "/lost-files/"} {
		assert.Contains(t, lost[i], name)
	}
}
