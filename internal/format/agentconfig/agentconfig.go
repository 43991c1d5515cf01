// Package agentconfig writes the configuration that connects an agent's MCP client to a toolset.
// It never holds a token: the client reads one from the environment, asks for one, or signs its user in.
package agentconfig

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Server is a toolset, as a client reaches it.
type Server struct {
	// Toolset is "namespace/name".
	Toolset string
	URL     string
	// NoToken is for sign-in by OAuth, and for reading public skills.
	NoToken bool
	// ClientID names the client to an OAuth provider that does not register clients by itself. It implies NoToken.
	ClientID string
}

// Config is what one agent needs.
type Config struct {
	Agent string `json:"agent"`
	// Title is the product's own name.
	Title string `json:"title"`
	// File is where Text goes, from the project's folder or from "~".
	File string `json:"file"`
	Text string `json:"text"`
	// TokenVariable is the environment variable that the client reads the token from, if it does.
	TokenVariable string `json:"token_variable,omitempty"`
	// Note is a sentence that says how the client gets its token.
	Note string `json:"note"`
}

type agent struct {
	name, title, file string
	text              func(Server) string
	// prompts means that the client asks for the token, and stores it.
	prompts bool
}

var agents = []agent{
	{name: "claude-code", title: "Claude Code", file: ".mcp.json", text: claudeCode},
	{name: "cursor", title: "Cursor", file: ".cursor/mcp.json", text: cursor},
	{name: "vscode", title: "VS Code", file: ".vscode/mcp.json", text: vsCode, prompts: true},
	{name: "codex", title: "Codex", file: "~/.codex/config.toml", text: codex},
}

// Agents lists the names that [For] takes.
func Agents() []string {
	var names []string
	for _, a := range agents {
		names = append(names, a.name)
	}
	return names
}

// For gives one agent's configuration.
func For(agentName string, server Server) (Config, error) {
	for _, a := range agents {
		if a.name == agentName {
			return a.config(server), nil
		}
	}
	return Config{}, fmt.Errorf("%q is not a known agent: use one of %s", agentName, strings.Join(Agents(), ", "))
}

// All gives every agent's configuration.
func All(server Server) []Config {
	var configs []Config
	for _, a := range agents {
		configs = append(configs, a.config(server))
	}
	return configs
}

func (a agent) config(server Server) Config {
	config := Config{Agent: a.name, Title: a.title, File: a.file, Text: a.text(server)}
	switch {
	case !server.SendsToken():
		config.Note = a.title + " signs you in, if the hub has an OIDC provider. Without one, it can list public tools but not call them."
	case a.prompts:
		config.Note = a.title + " asks for the token when it first connects."
	default:
		config.TokenVariable = server.tokenVariable()
		config.Note = a.title + " reads the token from the environment variable " + config.TokenVariable + "."
	}
	return config
}

// SendsToken reports whether the client must be given a token of the hub's.
func (s Server) SendsToken() bool { return !s.NoToken && s.ClientID == "" }

var notInName = regexp.MustCompile(`[^A-Za-z0-9_]`)

// name leaves out the namespace: clients put it before each tool's name, and a model's API limits the two together.
func (s Server) name() string {
	return notInName.ReplaceAllString(s.Toolset[strings.LastIndex(s.Toolset, "/")+1:], "_")
}

// tokenVariable is not SKILLSHUB_TOKEN, which would hand the agent its owner's own, unconfined token.
func (s Server) tokenVariable() string {
	return "SKILLSHUB_TOKEN_" + strings.ToUpper(notInName.ReplaceAllString(s.Toolset, "_"))
}

type object = map[string]any

// entry is a server in the three JSON formats.
type entry struct {
	Type    string `json:"type,omitempty"`
	URL     string `json:"url"`
	Headers object `json:"headers,omitempty"`
	OAuth   object `json:"oauth,omitempty"`
	Auth    object `json:"auth,omitempty"`
}

// bearer sends the token that the client puts in place of ${reference}.
func (s Server) bearer(reference string) object {
	if !s.SendsToken() {
		return nil
	}
	return object{"Authorization": "Bearer ${" + reference + "}"}
}

func (s Server) clientID(key string) object {
	if s.ClientID == "" {
		return nil
	}
	return object{key: s.ClientID}
}

func claudeCode(s Server) string {
	server := entry{Type: "http", URL: s.URL, Headers: s.bearer(s.tokenVariable()), OAuth: s.clientID("clientId")}
	return encode(object{"mcpServers": object{s.name(): server}})
}

func cursor(s Server) string {
	server := entry{URL: s.URL, Headers: s.bearer("env:" + s.tokenVariable()), Auth: s.clientID("CLIENT_ID")}
	return encode(object{"mcpServers": object{s.name(): server}})
}

func vsCode(s Server) string {
	input := strings.ToLower(s.tokenVariable())
	server := entry{Type: "http", URL: s.URL, Headers: s.bearer("input:" + input), OAuth: s.clientID("clientId")}
	file := object{"servers": object{s.name(): server}}
	if s.SendsToken() {
		file["inputs"] = []object{{"type": "promptString", "id": input, "description": "Skills Hub token for " + s.Toolset, "password": true}}
	}
	return encode(file)
}

// codex writes TOML, which reads a string as JSON writes it.
func codex(s Server) string {
	text := fmt.Sprintf("[mcp_servers.%s]\nurl = %s", s.name(), encode(s.URL))
	if s.SendsToken() {
		text += "\nbearer_token_env_var = " + encode(s.tokenVariable())
	}
	if s.ClientID != "" {
		text += "\noauth.client_id = " + encode(s.ClientID)
	}
	return text
}

func encode(value any) string {
	text, _ := json.MarshalIndent(value, "", "  ") // strings, and maps of them, always encode
	return string(text)
}
