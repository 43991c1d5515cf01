package hub_test

const (
	clawhubAPI       = " /clawhub/api/v1"
	resourceMetadata = "/.well-known/oauth-protected-resource"
	// An MCP tool's refusal is in a 200, unless it is for want of a token or a scope.
	toolInvokes = "401 401 401 | 403 403 nil 403 nil | 403 403 yes 403 yes | yes 403 | nil yes"
	toolForTask = "401 401 401 | nil nil nil nil nil | nil nil nil nil yes | yes 403 | nil nil"
)

func rpc(method, params string) string {
	return `{"jsonrpc": "2.0", "id": 1, "method": "` + method + `", "params": ` + params + `}`
}

func tool(name, arguments string) string {
	return rpc("tools/call", `{"name": "`+name+`", "arguments": `+arguments+`}`)
}

const (
	toolsetMCP     = "/mcp/{namespace}/{name}"
	toolsetLists   = "401 401 401 | 404 404 404 404 404 | yes yes yes yes yes | yes 403 | 404 yes"
	toolsetInvokes = "401 401 401 | 404 404 404 404 404 | 403 403 yes 403 yes | yes 403 | 404 yes"
)

var typedCall = tool("acme__get_rate", `{"text": "echoed"}`)

var frontRows = []row{
	{route: "/mcp", request: "POST /mcp", body: rpc("tools/list", "{}"), want: public, shows: "discover_skills"},
	{route: "/mcp", request: "POST /mcp", body: tool("discover_skills", `{"q": "rate"}`), want: listedInside, shows: "acme"},
	{route: "/mcp", request: "POST /mcp", body: tool("get_skill", `{"skill": "acme/get_rate"}`), want: listedInside, shows: classified},
	{route: "/mcp", request: "POST /mcp", body: tool("invoke_skill", `{"skill": "acme/get_rate", "params": {"text": "echoed"}}`), want: toolInvokes, shows: "echoed"},
	{route: "/mcp", request: "POST /mcp", body: tool("get_task", `{"task_id": "{id}"}`), want: toolForTask, shows: "waiting for approval", needs: aParkedCall},
	{route: "/mcp", request: "POST /mcp", body: rpc("resources/read", `{"uri": "skill://acme/notes/SKILL.md"}`), want: listedInside, shows: classified},
	{route: "/mcp", request: "POST /mcp", body: typedCall, want: toolInvokes, shows: "echoed"},
	{route: toolsetMCP, request: "POST /mcp/acme/tools", body: rpc("tools/list", "{}"), want: toolsetLists, shows: classified},
	{route: toolsetMCP, request: "POST /mcp/acme/tools", body: typedCall, want: toolsetInvokes, shows: "echoed"},
	{route: resourceMetadata + "/*", request: "GET " + resourceMetadata + "/mcp/acme/tools", want: beforeSignIn, shows: "authorization_servers"},

	{route: "/.well-known/agent-skills/*", request: "GET /.well-known/agent-skills/index.json", want: public},
	{route: "/.well-known/skills/*", request: "GET /.well-known/skills/index.json", want: public},
	{route: "/s/*", request: "GET /s/acme", want: seenInside},
	{route: "/s/*", request: "GET /s/acme/marketplace.json", want: seenInside, shows: classified},
	{route: "/s/*", request: "GET /s/acme/.well-known/agent-skills/index.json", want: seenInside, shows: classified},
	{route: "/s/*", request: "GET /s/acme/.well-known/agent-skills/notes/1.0.0.zip", want: seenInside},
	{route: "/s/*", request: "GET /s/acme/notes/.well-known/skills/index.json", want: seenInside, shows: classified},
	{route: "/s/*", request: "GET /s/acme/notes/.well-known/skills/notes/SKILL.md", want: seenInside, shows: classified},

	{route: "GET /.well-known/clawhub.json", want: public},
	{route: "GET" + clawhubAPI + "/whoami", want: anyToken},
	{route: "GET" + clawhubAPI + "/search", query: "?q=notes", want: listedInside, shows: "acme"},
	{route: "GET" + clawhubAPI + "/skills", want: listedInside, shows: "acme"},
	{route: "GET" + clawhubAPI + "/resolve", query: "?slug=notes", want: seenInside},
	{route: "GET" + clawhubAPI + "/download", query: "?slug=notes&ownerHandle=acme", want: seenInside},
	{route: "GET" + clawhubAPI + "/skills/{slug}", want: seenInside},
	{route: "GET" + clawhubAPI + "/skills/{slug}/versions", want: seenInside},
	{route: "GET" + clawhubAPI + "/skills/{slug}/versions/{version}", want: seenInside},
	{route: "GET" + clawhubAPI + "/skills/{slug}/file", query: "?path=SKILL.md", want: seenInside},
	{route: "POST" + clawhubAPI + "/skills/-/upload-url", want: anyPublisher},
	{route: "POST" + clawhubAPI + "/uploads", body: "text", want: anyPublisher},
	{route: "POST" + clawhubAPI + "/skills", body: clawhubForm, want: publishes},
}

var clawhubForm = "--part\r\nContent-Disposition: form-data; name=payload\r\n\r\n" + `{"slug": "sent-{fresh}", "ownerHandle": "acme", "version": "1.0.0"}` +
	"\r\n--part\r\nContent-Disposition: form-data; name=files; filename=SKILL.md\r\n\r\n" + notes("sent-{fresh}", "Sent.")["SKILL.md"] + "\r\n--part--\r\n"
