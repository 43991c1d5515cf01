package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// The steps share one hub.
func TestAdminCommands(t *testing.T) {
	t.Parallel()
	s := newShell(t, hubtest.WithKeys(t, "the operator's key"))
	s.PublishVersions("acme/get_rate", "1.0.0")
	assert.Regexp(t, `acme/get_rate +1.0.0 +active`, s.run(exitOK, "skills", "--namespace", "acme"))
	assert.Contains(t, s.run(exitOK, "skills", "--state", "retired"), "No skill matches")

	s.run(exitOK, "capability", "bind", "rates", "acme__get_rate@^1")
	assert.Contains(t, s.run(exitFailed, "capability", "unbind", "rates"), "--yes")
	assert.Regexp(t, `rates +acme/get_rate@\^1`, s.run(exitOK, "capability", "list"))
	s.run(exitOK, "capability", "unbind", "rates", "--yes")
	assert.Contains(t, s.run(exitOK, "capability", "list"), "No capability")

	elsewhere := hubtest.NewEndpoint(t)
	s.run(exitOK, "move", "acme/get_rate@1.0.0", elsewhere.URL)
	assert.NotEmpty(t, elsewhere.Calls())

	s.run(exitFailed, "permissions", "--set", "")
	s.run(exitOK, "permissions", "--set", "files.read,env.read", "--yes")
	assert.ElementsMatch(t, []string{"files.read", "env.read"}, parse[api.Permissions](t, s.run(exitOK, "permissions", "--json")).Allow)

	assert.Regexp(t, `^TIME.*\n.* publish +acme/get_rate@1.0.0 .*\n$`,
		s.run(exitOK, "audit", "--skill", "acme/get_rate", "--action", "publish"))
	assert.Len(t, parse[[]api.AuditEntry](t, s.run(exitOK, "audit", "-n", "2", "--json")), 2)

	assert.Contains(t, s.run(exitOK, "rekey"), "already: 1")
	stranger := shell{s.Join(hubtest.WithKeys(t, "quite another key")), t}
	assert.Contains(t, stranger.run(exitFailed, "rekey"), "acme: no key decrypts")

	assert.Contains(t, s.run(exitFailed, "purge", "acme/get_rate"), "--yes")
	s.run(exitOK, "purge", "acme/get_rate", "--yes")
	s.run(exitFailed, "show", "acme/get_rate@1.0.0")

	s.Exec("INSERT INTO embeddings VALUES ('old', 'hash', 'abcd')")
	assert.Contains(t, s.run(exitFailed, "prune-vectors"), "--yes")
	assert.Regexp(t, `old +1 +4 bytes +would be deleted`, s.run(exitOK, "prune-vectors", "--dry-run"))
	assert.Regexp(t, `old +1 +4 bytes +deleted`, s.run(exitOK, "prune-vectors", "--yes"))
	assert.Contains(t, s.run(exitOK, "prune-vectors", "--dry-run"), "No vectors")
}
