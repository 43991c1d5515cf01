package schema

import "strings"

// tupleKeywords gives 2020-12's name for each keyword of an older draft's tuple.
var tupleKeywords = map[string]string{"items": "prefixItems", "additionalItems": "items"}

// isOldTuple recognizes a list of "items" in a document that names no draft, where 2020-12 would refuse it.
func (p *preparer) isOldTuple(value any) bool {
	node, _ := value.(map[string]any)
	_, isList := node["items"].([]any)
	return isList && node["prefixItems"] == nil && p.document["$schema"] == nil
}

// upgradeTuples must wait until every reference has been followed.
func (p *preparer) upgradeTuples() {
	for _, node := range p.tuples {
		if p.isOldTuple(node) { // two spellings of a pointer may have listed it twice
			moveKey(node, "items", tupleKeywords["items"])
			moveKey(node, "additionalItems", tupleKeywords["additionalItems"])
		}
	}
}

// throughTuples gives the pointer to a subschema once the tuples are upgraded.
func (p *preparer) throughTuples(pointer string) string {
	tokens := strings.Split(pointer, "/")
	var parent any = p.document
	for i, token := range tokens[1:] {
		if renamed, ok := tupleKeywords[token]; ok && p.isOldTuple(parent) {
			tokens[i+1] = renamed
		}
		parent, _ = lookUp(parent, "/"+token)
	}
	return strings.Join(tokens, "/")
}
