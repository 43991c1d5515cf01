package tooldef

// An MCP client checks each result against the tool's output schema, with a validator of its own. If that one disagrees with
// the hub's, the model is told of a failure after the skill has acted. The functions here only ever let more results fit.

// disputed holds the rules that validators read differently, then those that could refuse more once the first are gone.
var disputed = []string{
	"format", "pattern", "patternProperties", "multipleOf",
	"not", "if", "then", "else", "maxContains", "unevaluatedItems", "unevaluatedProperties",
}

// DropDisputedRules leaves in an MCP tool's output schema only the rules that all validators agree on.
func DropDisputedRules(tool map[string]any) {
	root, ok := tool["outputSchema"].(node)
	if !ok {
		return
	}
	walkWithRefs(root, dropDisputed)
	dropDanglingRefs(root)
}

func dropDisputed(schema node) {
	if schema["patternProperties"] != nil {
		delete(schema, "additionalProperties")
	}
	// A value may now fit several branches.
	if schema["oneOf"] != nil && schema["anyOf"] == nil {
		schema["anyOf"] = schema["oneOf"]
	}
	delete(schema, "oneOf")
	for _, keyword := range disputed {
		delete(schema, keyword)
	}
}

// LoosenOutput reduces an MCP tool's output schema to the names and descriptions of its fields, which any object fits.
func LoosenOutput(tool map[string]any) {
	output, ok := tool["outputSchema"].(node)
	if !ok {
		return
	}
	fields := node{}
	for name, property := range output["properties"].(node) {
		fields[name] = node{}
		if description, ok := property.(node)["description"]; ok {
			fields[name] = node{"description": description}
		}
	}
	tool["outputSchema"] = node{"type": "object", "properties": fields}
}
