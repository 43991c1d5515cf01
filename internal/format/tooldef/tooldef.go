// Package tooldef writes a skill as a tool definition for a model's API.
//
// One tool that a provider rejects fails the whole request, so a schema is
// loosened until it is accepted. Calls are still validated against the skill's own schema.
package tooldef

import (
	"cmp"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// Formats lists the forms of definition.
var Formats = []string{api.FormatOpenAI, api.FormatOpenAIResponses, api.FormatAnthropic, api.FormatGemini, api.FormatMCP}

// NameIn returns a skill's Name as one format spells it.
func NameIn(format string, id skill.ID) string {
	if format == api.FormatGemini {
		return geminiName(Name(id))
	}
	return Name(id)
}

// Define returns a skill as a tool in one of Formats.
func Define(format string, id skill.ID, spec *api.Spec) map[string]any {
	input := objectSchema(spec.InputSchema)
	tool := map[string]any{"name": NameIn(format, id), "description": cmp.Or(spec.Description, spec.Title, spec.Name)}
	switch format {
	case api.FormatOpenAI, api.FormatOpenAIResponses:
		addMissingItems(input)
		tool["parameters"], tool["strict"] = input, false
		if format == api.FormatOpenAI {
			tool = map[string]any{"function": tool}
		}
		tool["type"] = "function"
	case api.FormatAnthropic:
		describeUnsupportedNames(input)
		tool["input_schema"] = input
	case api.FormatGemini:
		// Its other field, parameters, takes only a part of OpenAPI 3.0, with no references.
		addMissingItems(input)
		delete(input, "$schema")
		tool["parametersJsonSchema"] = input
	case api.FormatMCP:
		tool["inputSchema"], tool["annotations"] = input, map[string]any{"idempotentHint": spec.Idempotent}
		if spec.Title != "" {
			tool["title"] = spec.Title
		}
		if ListsOutput(spec.OutputSchema) {
			tool["outputSchema"] = objectSchema(spec.OutputSchema)
		}
	}
	return tool
}

// ListsOutput reports whether an MCP definition carries an output schema. MCP takes only that of an object.
func ListsOutput(outputSchema []byte) bool {
	if outputSchema == nil {
		return false
	}
	kind := decode(outputSchema)["type"]
	return kind == nil || kind == "object"
}

// EstimateTokens guesses what an encoded definition costs a model: a token for four ASCII characters, and one for any other.
func EstimateTokens(definition []byte) int {
	quarters := 0
	for _, r := range string(definition) {
		if quarters++; r >= utf8.RuneSelf {
			quarters += 3
		}
	}
	return quarters / 4
}
