//go:build e2e

package console_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/browsertest"
	"skillshub/internal/testkit/hubtest"
)

func TestE2EPublicPages(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("team/rates").With("description", "Gives exchange rates. 查询汇率。"))
	h.Publish(typedSkill().With("description", "Repeats a greeting.").With("category", "dangerous"), "smoke=execute")
	b := browsertest.Start(t, h.URL)

	searchByKeyboard(t, b)
	b.SignIn(h.With(api.ScopeAdmin, "*").Token)
	tryWithApproval(t, b, h)
	publishInPlace(t, b)

	b.Resize(360, 740)
	b.Scheme("dark")
	for _, path := range []string{"/?q=rates", "/skills/team/typed", "/skills/team/typed/try", "/skills/team/guide/versions", "/publish", "/reference#publishSkill"} {
		b.Go(path)
		assert.False(t, b.Overflows(), path)
	}
	b.WaitText("#publishSkill", "dry_run")

	browsertest.Call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.Go("/")
	b.Fill("[name=q]", "greeting")
	b.Submit("#search button")
	assert.Equal(t, "team/typed", b.Text(".hit"))
}

func searchByKeyboard(t *testing.T, b *browsertest.Browser) {
	t.Helper()
	b.Go("/")
	// Timers run at once, so that a search which is due has begun by the next step.
	// The reply for "greeting" is kept back, and ignores its abort signal.
	browsertest.Eval[bool](b, `window.asked = []; window.setTimeout = (run) => run();
		const real = fetch, gate = new Promise((open) => (window.release = open));
		window.fetch = async (url) => {
			asked.push(url);
			const text = await (await real(url)).text();
			if (url.endsWith("greeting")) await gate;
			return { text: () => text };
		}; true`)
	// One event, as a keyboard sends it: Press would type the character whatever the page said.
	browsertest.Call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"})
	browsertest.Call(b, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "huilv", SelectionStart: 5, SelectionEnd: 5})
	assert.Equal(t, "huilv", browsertest.Eval[string](b, "document.activeElement.value"))
	assert.Empty(t, browsertest.Eval[[]string](b, "asked"))
	browsertest.Call(b, input.InsertText, input.InsertTextParams{Text: "汇率"})
	b.WaitText("#results", "1 skill, best first")

	b.Fill("[name=q]", "greeting")
	b.Fill("[name=q]", "exchange")
	b.WaitText("#results", "matches exchange")
	browsertest.Eval[bool](b, "release(), fetch('/').then(() => true)")
	assert.Equal(t, "team/rates", b.Text(".hit"))
	assert.Equal(t, "?q=exchange", browsertest.Eval[string](b, "location.search"))
	b.Press(kb.ArrowDown + kb.Enter)
	b.Wait(`location.pathname === "/skills/team/rates" && document.readyState === "complete"`)
}

func tryWithApproval(t *testing.T, b *browsertest.Browser, h *hubtest.Hub) {
	t.Helper()
	b.Go("/skills/team/typed/try")
	b.Fill(`[name="p.count"]`, "0")
	b.Press(kb.Enter)
	b.Wait(`document.activeElement.matches('[name="p.count"][aria-invalid]')`)
	b.Fill(`[name="p.count"]`, "2")
	b.Press(kb.Enter)
	b.WaitText("#outcome", "waiting for approval")
	parked := hubtest.Items[api.Approval](h.Caller, "/v1/approvals")
	require.Len(t, parked, 1)
	h.Post("/v1/approvals/"+parked[0].TaskID, api.Decision{Decision: api.DecisionApprove}).Want(http.StatusOK)
	b.WaitText("#outcome", `"count": 2`)
}

func publishInPlace(t *testing.T, b *browsertest.Browser) {
	t.Helper()
	b.Go("/publish")
	b.Fill("[name=source]", "skill:\n  namespace: team\n  name: echo\n  version: one\n")
	b.Click("[value=check]")
	b.Click(`[data-line="4"]`)
	assert.Equal(t, "  version: one", browsertest.Eval[string](b, "(f => f.value.slice(f.selectionStart, f.selectionEnd))(document.activeElement)"))

	archive := filepath.Join(t.TempDir(), "guide.zip")
	require.NoError(t, os.WriteFile(archive, hubtest.Zip(map[string]string{"SKILL.md": hubtest.SkillMD("guide", "A guide.", "Read.")}), 0o600))
	browsertest.Run(b, chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{archive}))
	b.Fill("[name=namespace]", "team")
	b.Click("[value=check]")
	b.WaitText("#outcome", "Nothing was stored")
	b.Click("[value=publish]")
	b.WaitText("#outcome a", "team/guide@0.1.0")
}
