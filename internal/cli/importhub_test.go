package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/testkit/hubtest"
)

func TestImportHubMirrorsANamespace(t *testing.T) {
	t.Parallel()
	sh, origin := newShell(t), hubtest.Start(t)
	origin.Publish(hubtest.Manifest("team/rate@1.4.0"))
	args := []string{"import", "hub", origin.URL + "/s/team", "--namespace", "team", "--name", "staging"}

	assert.Regexp(t, `published +rate +team/rate@1.4.0 +new\nteam/staging: 1 published\n`, sh.run(exitOK, args...))
	assert.Equal(t, "team/staging: 1 unchanged\n", sh.run(exitOK, args...))
	assert.Contains(t, sh.run(exitFailed, "import", "hub", origin.URL, "--namespace", "team"), "must end in /s/")
}
