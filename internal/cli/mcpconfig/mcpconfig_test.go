package mcpconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAVSCodeFileIsReadAndExpanded(t *testing.T) {
	servers, err := Parse([]byte("\ufeff"+`{
		"servers": { /* ours */
			"web": {"url": "https://tools.example//mcp", "headers": {"X-Key": "secret"}},
			"files": {
				"command": "npx", "args": ["${workspaceFolder}/docs", "${MCPCONFIG_UNSET:-8}", 9,], "cwd": "sub",
				"env": {"KEY": "${input:mcpconfig-key}", "PORT": 80, "NONE": null},
			},
			"empty": {},
		},
	} // the end`), "/project")
	require.NoError(t, err)
	require.Len(t, servers, 3)
	assert.Equal(t, "https://tools.example//mcp", servers[0].URL)
	assert.Equal(t, []string{"X-Key"}, servers[0].Headers)
	assert.ErrorContains(t, servers[2].Fault, "neither")

	_, err = servers[1].Expand("/project/.vscode/mcp.json")
	require.ErrorContains(t, err, "MCPCONFIG_KEY")
	t.Setenv("MCPCONFIG_KEY", "${kept}")
	files, err := servers[1].Expand("/project/.vscode/mcp.json")
	require.NoError(t, err)
	assert.Equal(t, Server{
		Name: "files", Command: []string{"npx", "/project/docs", "8", "9"}, Dir: "/project/sub",
		Env: map[string]string{"KEY": "${kept}", "PORT": "80"},
	}, files)
}

func TestErrorsGiveThePlaceAndNoValue(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"{\"mcpServers\": {\"a\":\n {\"env\": {\"K\": hunter2}}}}":         "line 2, column 16",
		`{"mcpServers": {"a": {"env": {"K": "hunter2\q"}}}}`:               "line 1",
		`{"mcpServers": {"a": {"env": {"K": "hunter2", "K": "hunter2"}}}}`: "line 1",
		`{"servers": ["hunter2"]}`:                                         "lists no server",
	} {
		_, err := Parse([]byte(text), "/project")
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestOnlyTheFoldersOwnProjectIsRead(t *testing.T) {
	t.Parallel()
	const projects = `"projects": {"/a": {"mcpServers": {"wiki": {"url": "local"}}}, "/b": {"mcpServers": {}}}`
	servers, err := Parse([]byte(`{"mcpServers": {"wiki": {"url": "general"}, "mail": {"url": "mail"}}, `+projects+`}`), "/a")
	require.NoError(t, err)
	require.Len(t, servers, 2)
	assert.Equal(t, []string{"mail", "", "local", "/a"}, []string{servers[0].URL, servers[0].Project, servers[1].URL, servers[1].Project})

	_, err = Parse([]byte("{"+projects+"}"), "/b")
	require.ErrorContains(t, err, `only for other projects: run this in one of the folders ["/a"]`)
}

func TestAWorkspaceFileIsRead(t *testing.T) {
	t.Parallel()
	servers, err := Parse([]byte(`{"folders": [], "settings": {"mcp": {"servers": {"wiki": {"url": "there"}}}}}`), "/a")
	require.NoError(t, err)
	assert.Equal(t, "there", servers[0].URL)
}
