package cli

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/cli/mcpconfig"
	"skillshub/internal/testkit/mcptest"
)

const billingDocument = `openapi: 3.0.3
info: {title: Billing, version: "1"}
paths:
  /invoices:
    get: {operationId: listInvoices, summary: Lists the invoices., responses: {"200": {description: ok}}}
    post: {operationId: addInvoice, summary: Adds an invoice., responses: {"200": {description: ok}}}
`

func TestImportAndFollowAnMCPServer(t *testing.T) {
	t.Parallel()
	sh, server := newShell(t), mcptest.Start(t, mcptest.Sessions)
	server.Echo("getTicket", "Gets a ticket.", `{"type": "object"}`)
	server.Echo("closeTicket", "Closes a ticket.", `{"type": "object"}`)
	args := []string{"import", "mcp", server.URL, "--namespace", "support"}
	id := "support/" + nameForURL(server.URL)

	assert.Contains(t, sh.run(exitOK, append(args, "--dry-run")...), "nothing was stored")
	assert.Contains(t, sh.run(exitOK, "source", "list", "support"), "has no source")
	assert.Regexp(t, `published +getTicket +support/get_ticket@1.0.0 +new\n`+id+": 2 published\n", sh.run(exitOK, args...))
	assert.Equal(t, id+": 2 unchanged\n", sh.run(exitOK, args...))
	assert.Contains(t, sh.run(exitFailed, "import", "mcp", server.URL+"/other", "--namespace", "support"), "follows something else")

	server.RemoveTools("closeTicket")
	assert.Contains(t, sh.run(exitOK, "source", "sync", id), "1 unchanged, 1 deprecated")
	assert.Regexp(t, `syncs every 1h(?s:.*)deprecated +closeTicket`, sh.run(exitOK, "source", "show", id))
	assert.Regexp(t, id+` +mcp +2 `, sh.run(exitOK, "source", "list", "--namespace", "support"))
	server.Down.Store(true)
	assert.Contains(t, sh.run(exitFailed, "source", "sync", id), "SOURCE_FAILED")
	sh.run(exitOK, "source", "remove", nameForURL(server.URL), "--namespace", "support")
	assert.Contains(t, sh.run(exitFailed, "source", "show", id), "NOT_FOUND")
}

func TestImportSendsADocumentWithItsSettings(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	utf16 := "\xff\xfe" + strings.Join(strings.Split(billingDocument, ""), "\x00") + "\x00"
	flags := []string{"--namespace", "billing", "--base-url", sh.URL}
	run := func(want int, file string, more ...string) string {
		return sh.run(want, append(append([]string{"import", "openapi", file}, flags...), more...)...)
	}
	sync := parse[api.Sync](t, run(exitOK, save(t, "Billing API.yaml", utf16), "--json", "--include", "*Invoice*", "--exclude", "method:POST",
		"--interval", "0", "--review", "--timeout", "5s", "--pinned", "--overrides", save(t, "o.yaml", "listInvoices: {name: invoices}")))
	assert.Equal(t, "billing_api", sync.Source.Name)
	assert.Equal(t, "syncs on request, timeout 5s, holds changes for review, pinned", formatPolicy(sync.Source.SourceSettings))
	require.Len(t, sync.Changes, 1)
	assert.Equal(t, "billing/invoices", sync.Changes[0].Skill)

	broken := save(t, "broken.json", "{\"openapi\": \"3.0.3\",\n\"paths\": ]}")
	assert.Regexp(t, `broken.json: SOURCE_FAILED(?s:.*)line 2`, run(exitFailed, broken))
	assert.Regexp(t, `latin.yaml(?s:.*)line 1, column 4`, run(exitFailed, save(t, "latin.yaml", "caf\xe9: 1")))
	assert.Contains(t, run(exitFailed, save(t, "empty.yaml", "")), "empty.yaml: the file is empty")
}

func TestImportReadsAnMCPServersFile(t *testing.T) {
	t.Parallel()
	sh, server := newShell(t), mcptest.Start(t, mcptest.Stateless)
	server.Echo("search", "Searches the wiki.", `{"type": "object"}`)
	file := save(t, "mcp.json", fmt.Sprintf(`{"mcpServers": {
		"broken": {},
		"Wiki": {"url": %q, "headers": {"Authorization": "Bearer hunter2"}},
		"wiki": {"command": "echo", "args": ["it's $HOME", "", "*"], "env": {"KEY": "hunter2"}},
		"repeats": {"command": "echo", "args": ["--key=hunter2"], "env": {"KEY": "hunter2"}},
		"off": {"command": "echo", "disabled": true}}}`, server.URL))
	args := []string{"import", "mcp", file, "--namespace", "team", "--review", "--exclude", "delete*"}

	printed := sh.run(exitFailed, args...)
	for _, want := range []string{"team/wiki: 1 published", "/team/credentials", "1 failed, 1 imported, 2 to bridge, 1 disabled"} {
		assert.Contains(t, printed, want)
	}
	document := sh.run(exitFailed, append(args, "--json")...)
	assert.NotContains(t, printed+document, "hunter2")

	line := parse[[]serverOutcome](t, document)[2].Bridge
	assert.Contains(t, printed, line)
	assert.Contains(t, printed, "8090/mcp --name wiki_2 --namespace team --exclude 'delete*' --review --url "+sh.URL+"\n")
	words, err := exec.CommandContext(t.Context(), "sh", "-c", `skillshub() { printf '%s|' "$@"; }; `+line).Output()
	require.NoError(t, err)
	assert.Equal(t, "bridge|--listen|127.0.0.1:8090|--config|"+file+"|--server|wiki_2|--|echo|it's $HOME||*|", string(words))
}

func TestTheBridgeGivesItsServerTheFilesEnvironmentAndNoneOfOurs(t *testing.T) {
	t.Setenv(bridgeSecretVariable, "a-secret-that-is-long-enough")
	file := save(t, "mcp.json", `{"mcpServers": {"My Tool": {"command": "sh", "args": ["-c", "a,b"], "env": {"KEY": "v"}}}}`)
	options, err := (&bridgeCommand{Config: file, Server: "My Tool", IdleTimeout: api.Duration(time.Hour)}).options(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"sh", "-c", "a,b"}, options.Command)
	assert.Contains(t, options.Env, "KEY=v")
	assert.Equal(t, "a-secret-that-is-long-enough", options.Secret)
	assert.NotContains(t, strings.Join(options.Env, " "), options.Secret)
}

func TestTheBridgeNamesMistakesBeforeItListens(t *testing.T) {
	t.Setenv(bridgeSecretVariable, "")
	for args, want := range map[string]string{
		"bridge":                           "after --",
		"bridge --max-sessions 0 -- sh":    "above 0",
		"bridge -- no-such-program --json": "cannot be run",
		"bridge --listen :0 -- sh":         bridgeSecretVariable,
	} {
		code, _, stderr := execute(t, strings.Fields(args)...)
		assert.NotEqual(t, exitOK, code, args)
		assert.Contains(t, stderr, want, args)
	}
}

func TestDefaultSourceNames(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "tools_example_com", nameForURL("https://Tools.example.com/secret/mcp?key=secret"))
	assert.Equal(t, "billing", nameForFile("/specs/billing/openapi.json"))
	assert.Equal(t, "source", nameForFile("账单.yaml"))
}

func TestASourcesTextIsPrintedAsText(t *testing.T) {
	t.Parallel()
	var printed strings.Builder
	(&Output{Stdout: &printed}).sync(&api.Sync{Changes: []api.SourceChange{
		{Upstream: "a\x1b[2Jb", Action: api.SyncSkipped, Reason: "c\nd\u202e\a"},
	}}, false)
	assert.Regexp(t, "skipped +ab +- +c d\n", printed.String())
}

func TestALongImportListsEveryToolThatNeedsAttention(t *testing.T) {
	t.Parallel()
	changes := slices.Repeat([]api.SourceChange{{Upstream: "fine", Action: api.SyncPublished, Reason: "new"}}, maxNewTools+7)
	var printed strings.Builder
	(&Output{Stdout: &printed}).changes(append(changes, api.SourceChange{Upstream: "odd", Action: api.SyncSkipped}))
	assert.Equal(t, maxNewTools, strings.Count(printed.String(), "fine"))
	assert.Regexp(t, `skipped +odd.*\nand 7 more published`, printed.String())
}

func TestBinaryContentIsLeftOutOfAResult(t *testing.T) {
	t.Parallel()
	const blocks = `[{"type":"text","text":"Hi"},{"type":"image","data":"aGVsbG8=","mimeType":"image/png"},` +
		`{"type":"resource","resource":{"blob":"AAAA","mimeType":"application/pdf"}}]`
	reply := &api.GatewayReply{Content: json.RawMessage(blocks)}
	reply.Result = json.RawMessage(`{"content":` + blocks + `}`)
	result, omitted := withoutBinary(reply)
	assert.Equal(t, []string{"5 bytes image/png", "3 bytes application/pdf"}, omitted)
	placeholders := strings.NewReplacer("aGVsbG8=", "(5 bytes image/png)", "AAAA", "(3 bytes application/pdf)")
	assert.JSONEq(t, placeholders.Replace(string(reply.Result)), string(result))
}

func TestACommandWithALikelySecretIsNotPrinted(t *testing.T) {
	t.Parallel()
	for args, printable := range map[string]bool{
		"--header Authorization: Bearer abc": false, "postgresql://u:pw@localhost/db": false, "--api-key abc": false,
		"-y @scope/server@1 https://tools.example/mcp": true,
	} {
		assert.Equal(t, printable, commandIsPrintable(mcpconfig.Server{Command: strings.Fields("npx " + args)}), args)
	}
}
