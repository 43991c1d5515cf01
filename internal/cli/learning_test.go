package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestDiscoverShowsCopiesAndSaysWhy(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for _, ref := range []string{"a/rate", "b/rate", "a/zebra"} {
		s.Publish(hubtest.Manifest(ref))
	}
	assert.Contains(t, s.run(exitOK, "discover", "rate"), "also as b/rate")
	assert.Regexp(t, `(?m)^1.00 +b/rate`, s.run(exitOK, "discover", "rate", "--no-collapse"))
	assert.Regexp(t, `(?s)a/zebra matches nothing.*missed +rate`, s.run(exitOK, "discover", "rate", "--why", "a__zebra"))
	assert.Contains(t, s.run(exitFailed, "discover", "rate", "--why", "zebra"), "write namespace/name")
}

func TestARequestIsListedLearnedAndForgotten(t *testing.T) {
	s := shell{calltest.Start(t, func(config *hub.Config) { config.Learning.LogSearches = true }), t}
	s.Publish(calltest.Idempotent("acme/get_rate"))
	prints := func(text string, args ...string) func() bool {
		return func() bool { return strings.Contains(s.run(exitOK, args...), text) }
	}

	s.Anonymous().Find("unicorn")
	hubtest.Eventually(t, "the search is listed", prints("unicorn", "searches"))
	s.run(exitUsage, "searches", "--caller", "someone")
	s.run(exitFailed, "searches", "--erase", "--caller", "")
	assert.Contains(t, s.run(exitOK, "searches"), "unicorn")
	s.run(exitOK, "searches", "--erase")
	assert.NotContains(t, s.run(exitOK, "searches"), "unicorn")

	s.run(exitOK, "invoke", "acme/get_rate", "-p", `{"text": "hi"}`, "--found-by", "holiday money")
	hubtest.Eventually(t, "the call is learned", prints("learned", "discover", "holiday money", "--explain"))
	assert.Contains(t, s.run(exitOK, "discover", "holiday money", "--no-learned"), "No skill fits")
	s.run(exitOK, "forget", "acme/get_rate")
	hubtest.Eventually(t, "the call is forgotten", prints("No skill fits", "discover", "holiday money"))
}
