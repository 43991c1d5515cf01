package skillfile

import (
	"slices"
	"strings"

	"skillshub/internal/format/jsonyaml"
)

// agentKeys are the fields outside the specification that agents obey. The conforming copy keeps their place and
// their types, although the reference validator objects: otherwise a manual-only skill would run by itself.
var agentKeys = []string{
	// Claude Code. Cursor, Copilot and OpenClaw read some of these too.
	"disable-model-invocation", "user-invocable", "user-invokable", "when_to_use", "argument-hint", "arguments", "disallowed-tools",
	"model", "effort", "context", "agent", "background", "hooks", "paths", "shell",
	// OpenClaw.
	"command-dispatch", "command-tool", "command-arg-mode",
	// Hermes Agent.
	"platforms", "environments", "prerequisites", "setup", "required_environment_variables", "required_credential_files",
}

// agentMetadata are the keys under metadata that an agent or an installer reads as something other than text.
// clawdbot and clawdis are OpenClaw's former names.
var agentMetadata = []string{"internal", "hermes", "openclaw", "clawdbot", "clawdis"}

// staysAtTop reports whether the conforming copy keeps a top-level field there.
func staysAtTop(key string) bool {
	return slices.Contains(specKeys, key) || slices.Contains(agentKeys, key)
}

// yamlValue writes a value on one line, with its types.
func yamlValue(value jsonyaml.Value) string {
	var parts []string
	switch {
	case value.IsString():
		return yamlText(value.Str())
	case value.IsArray():
		for _, item := range value.Items() {
			parts = append(parts, yamlValue(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case value.IsObject():
		for key, member := range value.Members() {
			if written := yamlText(key); len(written) <= maxKey {
				parts = append(parts, written+": "+yamlValue(member))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return string(value)
}
