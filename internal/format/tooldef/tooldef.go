// Package tooldef writes a skill as a tool definition for a model's API.
//
// One tool that a provider rejects fails the whole request, so a schema is
// loosened until it is accepted. Calls are still validated against the skill's own schema.
package tooldef

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

const maxName = 64

// Name returns a name that every provider accepts and that no other skill has,
// such as finance-currency__get_exchange_rate. A folded name has no "-", so "-" can
// replace the dot. A name that is too long or has an ambiguous "__" gets a hash suffix.
func Name(id skill.ID) string {
	namespace, name := strings.ReplaceAll(skill.Fold(id.Namespace), ".", "-"), skill.Fold(id.Name)
	plain := namespace + "__" + name
	if len(plain) <= maxName && strings.Index(plain, "__") == strings.LastIndex(plain, "__") {
		return plain
	}
	sum := sha256.Sum256([]byte(id.Key()))
	suffix := fmt.Sprintf("-%x", sum[:5])
	room := maxName - len(suffix)
	// The name tells a model more than the namespace, so it is cut last.
	name = name[:min(len(name), room-len("n__"))]
	return namespace[:min(len(namespace), room-len(name)-len("__"))] + "__" + name + suffix
}

// Define returns a skill as a tool in one of the formats of api.DiscoverRequest.
func Define(format string, id skill.ID, spec *api.Spec) map[string]any {
	input := objectSchema(spec.InputSchema)
	tool := map[string]any{"name": Name(id), "description": cmp.Or(spec.Description, spec.Title, spec.Name)}
	switch format {
	case api.FormatOpenAI:
		addMissingItems(input)
		tool["parameters"], tool["strict"] = input, false
		return map[string]any{"type": "function", "function": tool}
	case api.FormatAnthropic:
		describeUnsupportedNames(input)
		tool["input_schema"] = input
	case api.FormatMCP:
		tool["inputSchema"], tool["annotations"] = input, map[string]any{"idempotentHint": spec.Idempotent}
		if spec.Title != "" {
			tool["title"] = spec.Title
		}
		if kind := decode(spec.OutputSchema)["type"]; spec.OutputSchema != nil && (kind == nil || kind == "object") {
			tool["outputSchema"] = objectSchema(spec.OutputSchema)
		}
	}
	return tool
}
