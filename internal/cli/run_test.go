package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

const thinManifest = `{"skill": {"namespace": "a", "name": "get_b", "version": "1.0.0", "input_schema": {}}}`

type program struct {
	Commands
	Serve struct{ Listen, DataDir string } `cmd:""`
}

func execute(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	code = Run(t.Context(), &program{}, args, &out, &errs, kong.Vars{"version": "1.2.3"})
	return code, out.String(), errs.String()
}

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestHelpAndVersionSucceed(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{"": "token revoke", "--version": "1.2.3\n", "publish --help": "$SKILLSHUB_URL"} {
		code, stdout, stderr := execute(t, strings.Fields(args)...)
		assert.Equal(t, exitOK, code, args)
		assert.Contains(t, stdout, want)
		assert.Empty(t, stderr)
	}
}

func TestUsageErrors(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"validate":                                   "see 'skillshub validate --help'",
		"show rate":                                  "write NAMESPACE/NAME",
		"publish a --smoke yes":                      "execute",
		"sweep --as-of 2030-01-31":                   "needs --dry-run",
		"sweep --dry-run --as-of soon":               "is not a time",
		"token create a --scope read --expires-in 0": "above zero",
	} {
		code, _, stderr := execute(t, strings.Fields(args)...)
		assert.Equal(t, exitUsage, code, args)
		assert.Contains(t, stderr, want)

		_, stdout, _ := execute(t, strings.Fields(args+" --json")...)
		var problem api.Problem
		require.NoError(t, json.Unmarshal([]byte(stdout), &problem))
		assert.Equal(t, codeUsage, problem.Code)
	}
}

func TestOnlySettingsComeFromTheEnvironment(t *testing.T) {
	t.Parallel()
	parser, err := newParser(&program{}, nil)
	require.NoError(t, err)
	found := map[string]bool{}
	for _, command := range parser.Model.Leaves(false) {
		for _, group := range command.AllFlags(false) {
			for _, flag := range group {
				for _, name := range flag.Envs {
					found[name] = true
				}
			}
		}
	}
	assert.Equal(t, map[string]bool{
		"SKILLSHUB_URL": true, "SKILLSHUB_TOKEN": true, "SKILLSHUB_DATA_DIR": true, "SKILLSHUB_LISTEN": true,
	}, found)
}

func TestValidateCarriesOnPastBadFiles(t *testing.T) {
	t.Parallel()
	good, bad := save(t, "good.json", thinManifest), save(t, "bad.json", strings.Replace(thinManifest, "1.0.0", "one", 1))
	files := []string{"validate", bad, good + ".missing", t.TempDir(), good}

	code, stdout, stderr := execute(t, files...)
	assert.Equal(t, exitFailed, code)
	assert.Equal(t, good+": a/get_b@1.0.0 is valid\n", stdout)
	for _, want := range []string{"INVALID_MANIFEST", "/skill/version", "no such file", "holds no skill", "warning: /skill/description", "3 of 4 files failed"} {
		assert.Contains(t, stderr, want)
	}

	code, stdout, stderr = execute(t, append(files, "--json")...)
	assert.Equal(t, exitFailed, code)
	assert.Empty(t, stderr)
	var outcomes []outcome[validated]
	require.NoError(t, json.Unmarshal([]byte(stdout), &outcomes))
	require.Len(t, outcomes, 4)
	assert.Equal(t, api.CodeInvalidManifest, outcomes[0].Error.Code)
	assert.Equal(t, "get_b", outcomes[3].Result.Name)

	code, _, _ = execute(t, "validate", good)
	assert.Equal(t, exitOK, code)
}

func TestDiscoverSendsItsFiltersWithTheSavedToken(t *testing.T) {
	t.Parallel()
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.JSONEq(t, `{"q": "a rate", "tag": ["x", "y"], "permissions": [], "max_p95_ms": 5}`, string(body))
		assert.Equal(t, "Bearer saved", r.Header.Get("Authorization"))
		_, _ = io.WriteString(w, `{"mode": "lexical", "results": []}`)
	}))
	defer hub.Close()
	dataDir := filepath.Dir(save(t, AdminTokenFile, "saved\n"))
	code, _, stderr := execute(t, "discover", "a", "rate", "--tag", "x,y", "--permissions", "", "--max-p95-ms", "5",
		"--url", hub.URL, "--data-dir", dataDir, "--token", "")
	assert.Equal(t, exitOK, code)
	assert.Contains(t, stderr, "No skill fits")
}

func TestIsLoopback(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]bool{
		"http://127.0.0.1:8080": true, "http://[::1]": true, "https://localhost": true,
		"http://localhost.example": false, "http://127.0.0.1@hub.example": false, "http://192.0.2.1": false,
	} {
		assert.Equal(t, want, isLoopback(address), address)
	}
}
