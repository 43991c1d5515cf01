//go:build e2e

package console_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/search/embedding"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/browsertest"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/mcptest"
)

// TestE2ECallingFromTheConsole shares one hub, with a runner and an embedding server, and one browser.
func TestE2ECallingFromTheConsole(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t, hubtest.WithRunner(t), withEmbeddings(t))
	runEveryOfferedLine(t, h, publishEachKind(t, h))

	b := browsertest.Start(t, h.URL)
	searchByMeaningThenSignIn(b, h)
	b.Go("/skills/team/shout/try")
	b.Fill(`[name="p.text"]`, " two\nlines ")
	b.Click("main .primary")
	b.WaitText("#outcome", `" TWO\nLINES "`)

	keepTextOnPublish(t, b, h)
	doubleClick(t, b, h)
	browsertest.Call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	doubleClick(t, b, h)
}

// withEmbeddings has a model that knows one thing: that an umbrella has to do with the weather.
func withEmbeddings(t *testing.T) hubtest.Option {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		var data []any
		for i, text := range request.Input {
			vector := []int{0, 1}
			if strings.Contains(text, "umbrella") || strings.Contains(text, "forecast") {
				vector = []int{1, 0}
			}
			data = append(data, map[string]any{"index": i, "embedding": vector})
		}
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"data": data}))
	}))
	t.Cleanup(server.Close)
	embedder, err := embedding.Open(t.Context(), embedding.Options{URL: server.URL, Model: "tiny"})
	require.NoError(t, err)
	return func(config *hub.Config) { config.Embedder, config.EmbeddingTimeout = embedder, hubtest.Day }
}

func publishEachKind(t *testing.T, h *hubtest.Hub) map[api.Kind]string {
	t.Helper()
	h.Publish(demandingSkill("team/forecast"))
	h.Publish(demandingSkill("team/forecast@1.1.0+b"), "canary=50")
	h.Publish(hubtest.Manifest("team/echo").With("idempotent", true))
	h.PublishFiles("team", map[string]string{"SKILL.md": hubtest.SkillMD("guide", "A guide.", "Read.")}, "version=1.0.0")
	h.PublishFiles("team", map[string]string{
		"SKILL.md":   hubtest.SkillMD("shout", "Shouts.", "Run it."),
		"skill.yaml": "name: shout\ndescription: Shouts.\nentry: main.py\ninput_schema: {type: object, required: [text], properties: {text: {type: string}}}\n",
		"main.py":    "def run(params):\n    return {'text': params['text'].upper()}\n",
	}, "version=1.0.0")
	tools := mcptest.Start(t, mcptest.Stateless)
	tools.Echo("plan", "Plans a trip.", demandingSchema)
	h.Put("/v1/namespaces/team/sources/tools", api.SourceSettings{Type: "mcp", URL: tools.URL}).Want(http.StatusOK)
	pets := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, `{"total": 1}`))
	h.Put("/v1/namespaces/team/sources/pets", api.SourceSettings{Type: "openapi", Document: petsAPI, BaseURL: pets.URL}).Want(http.StatusOK)
	return map[api.Kind]string{
		api.KindEndpoint: "forecast", api.KindInstructions: "guide", api.KindScript: "shout", api.KindMCP: "plan", api.KindOpenAPI: "list_pets",
	}
}

func runEveryOfferedLine(t *testing.T, h *hubtest.Hub, names map[api.Kind]string) {
	t.Helper()
	copyable := regexp.MustCompile(`(?s)<div class="copy"><pre tabindex="0"><code>(.*?)</code>`)
	r, path := newReader(t, h.Anonymous()), filepath.Dir(hubproc.Binary(t))+":"+os.Getenv("PATH")
	pages := []string{"forecast/versions/1.1.0+b"}
	for _, kind := range api.Kinds() {
		require.Equal(t, kind, h.Skill("team/"+names[kind]).Kind)
		pages = append(pages, names[kind])
	}
	token := h.With(api.ScopeInvoke, "team").Token
	for _, page := range pages {
		lines := copyable.FindAllStringSubmatch(r.get("/skills/team/"+page, http.StatusOK).html, -1)
		require.NotEmpty(t, lines, page)
		for _, line := range lines {
			text := html.UnescapeString(line[1])
			shell := exec.CommandContext(t.Context(), "sh", "-c", text)
			shell.Dir = t.TempDir()
			shell.Env = []string{"PATH=" + path, "HOME=" + t.TempDir(), "SKILLSHUB_TOKEN=" + token}
			output, err := shell.CombinedOutput()
			require.NoError(t, err, "%s\n%s", text, output)
			if strings.HasPrefix(text, "curl") {
				assert.Contains(t, string(output), `"status":"ok"`, text)
			}
		}
	}
}

func searchByMeaningThenSignIn(b *browsertest.Browser, h *hubtest.Hub) {
	b.Go("/")
	b.Fill("[name=q]", "umbrella")
	// Skills are embedded in the background, so the search is repeated until they are.
	b.Wait(`document.querySelector(".hit")?.innerText.includes("forecast") ||
		void (document.getElementById("results").ariaBusy || document.getElementById("search").requestSubmit())`)
	b.Wait(`document.querySelector(".why").textContent.includes("by meaning")`)
	b.Submit("a.who")
	b.Fill("[name=token]", h.Token)
	b.Submit("main form button")
	b.Wait(`location.search === "?q=umbrella"`)
}

func keepTextOnPublish(t *testing.T, b *browsertest.Browser, h *hubtest.Hub) {
	t.Helper()
	typed := string(hubtest.Manifest("team/typed").With("endpoint", h.Endpoint.URL).JSON())
	source := func() string { return browsertest.Eval[string](b, `document.querySelector("[name=source]").value`) }
	file := filepath.Join(t.TempDir(), "skill.yaml")
	require.NoError(t, os.WriteFile(file, []byte("wrong: file\r\n"), 0o600))

	b.Go("/publish")
	b.Fill("[name=source]", "draft")
	browsertest.Run(b, chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{file}))
	browsertest.Eval[bool](b, `const real = fetch, gate = new Promise((open) => (window.release = open));
		window.fetch = (...given) => gate.then(() => real(...given)); true`)
	b.Click("[value=check]")
	b.Fill("[name=source]", typed)
	browsertest.Eval[bool](b, "release(), true")
	b.WaitText("#outcome", "about the file skill.yaml")
	assert.Equal(t, typed, source())

	b.Click("[value=publish]")
	b.WaitText("#outcome a", "team/typed@1.0.0")
	b.Submit("#outcome a")
	browsertest.Eval[bool](b, "history.back(), true")
	b.Wait(fmt.Sprintf(`document.querySelector("[name=source]")?.value === %q`, typed))
}

// doubleClick sends the second click after the reply to the first, which has put a fresh form on the page.
func doubleClick(t *testing.T, b *browsertest.Browser, h *hubtest.Hub) {
	t.Helper()
	b.Go("/skills/team/echo/try")
	before := len(h.Endpoint.Calls())
	b.Click("main .primary")
	b.WaitText("#outcome", "from team/echo")
	// However slow this machine is, the second click comes within the moment in which a page with no script ignores it.
	at := browsertest.Eval[[]float64](b, `((button) => {
		button.style.animationName = "none", button.offsetTop, button.style.animationName = "", button.style.animationDuration = "1000s";
		const box = button.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector("main .primary"))`)
	for _, event := range []input.DispatchMouseEventParams{{Type: "mousePressed"}, {Type: "mouseReleased"}} {
		event.X, event.Y, event.Button, event.ClickCount = at[0], at[1], "left", 2
		browsertest.Call(b, input.DispatchMouseEvent, event)
	}
	assert.Empty(t, browsertest.Eval[string](b, `document.querySelector("main form").ariaBusy ?? ""`))
	b.Go("/tasks")
	assert.Len(t, h.Endpoint.Calls(), before+1)
}
