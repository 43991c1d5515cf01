//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
)

func TestE2EMCP(t *testing.T) {
	t.Parallel()
	hub := Demo(t)
	endpoint := hub.URL + "/mcp"
	publishUntidySkill(t, hub)

	for _, era := range []string{"legacy", "modern"} {
		t.Run("inspector, "+era, func(t *testing.T) {
			t.Parallel()
			shell := NewShell(t, hub)
			inspect := func(args ...string) string {
				return shell.Run("mcp-inspector", append([]string{
					"--cli", endpoint, "--transport", "http", "--protocol-era", era, "--header", "Authorization: Bearer " + hub.AdminToken,
				}, args...)...)
			}

			found := inspect("--method", "tools/call", "--tool-name", "discover_skills", "--tool-arg", "q=what is a dollar worth in euros", "limit=1")
			best := gjson.Get(found, "structuredContent.results.0")
			require.Equal(t, "get_exchange_rate", best.Get("name").Str, found)

			reply := inspect("--method", "tools/call", "--tool-name", "invoke_skill", "--tool-arg",
				"skill="+best.Get("namespace").Str+"/"+best.Get("name").Str, `params={"from": "USD", "to": "EUR", "amount": 100}`)
			assert.EqualValues(t, 90, gjson.Get(reply, "structuredContent.result.converted").Int(), reply)

			// It reads every file, and compares digests and its own parse of the frontmatter.
			assert.Contains(t, inspect("--method", "skills/list", "--verify"), "skill://office/fill-form/SKILL.md")
		})
	}

	// The suite's other scenarios call tools of its own, or features that need a session.
	for _, scenario := range []string{
		"server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "dns-rebinding-protection", "caching", "http-header-validation",
		"sep-2164-resource-not-found", "sep-2640-skills-enumeration", "sep-2640-skills-manifest", "sep-2640-skills-directory",
	} {
		t.Run("conformance, "+scenario, func(t *testing.T) {
			t.Parallel()
			report := NewShell(t, hub).Run("conformance", "server", "--url", endpoint, "--scenario", scenario)
			assert.Regexp(t, `Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`, report)
		})
	}
	t.Run("conformance, server-stateless", func(t *testing.T) {
		t.Parallel()
		report := NewShell(t, hub).Try("conformance", "server", "--url", endpoint, "--scenario", "server-stateless").Stdout
		// Four of its checks need diagnostic tools that only the suite's own server has.
		assert.Regexp(t, `Passed: [1-9]\d*/\d+, 4 failed, 0 warnings`, report)
		assert.Equal(t, 4, strings.Count(report, "Error: Not testable: server does not list the diagnostic tool"), report)
	})
}

// publishUntidySkill publishes what YAML parsers disagree on, and awkward files.
func publishUntidySkill(t *testing.T, hub *hubproc.Hub) {
	t.Helper()
	_, err := hub.Admin().Publish(t.Context(), hubtest.Zip(map[string]string{
		"SKILL.md": "---\nname: fill_form\nversion: 1.10\ndescription: Use when: a form needs filling\n" +
			"metadata:\n  updated: 2026-01-02\n  draft: no\n---\nFill it in, as the notes say.\n",
		"notes/汇率 50%.md":     "Rates.\r\n",
		"scripts/__init__.py": "",
		"logo.png":            "\x89PNG\r\n\x1a\n\x00\xff",
	}), api.PublishOptions{Namespace: "office"})
	require.NoError(t, err)
}
