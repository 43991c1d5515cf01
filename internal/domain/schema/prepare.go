package schema

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/pattern"
)

// The library's compile time is the square of the subschemas times the length
// of their pointers, and it searches all of them for each anchor.
const (
	maxSubschemas    = 2000
	maxPointerLength = 1024
	maxAnchorUses    = 100
)

var (
	// These keywords hold a schema or a list of schemas.
	schemaKeywords = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
	// These hold schemas, or lists of names, by name.
	namedKeywords = []string{
		"properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies", "dependentRequired",
	}
	// These would switch checks off, or switch on checks whose cost is not estimated.
	droppedKeywords = []string{"$vocabulary", "regexProperties", "contentEncoding", "contentMediaType", "contentSchema"}

	knownDraft = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[467]/|draft/(2019-09|2020-12)/)?schema#?$`)
)

// preparer checks a document against the limits and rewrites it for the library.
type preparer struct {
	report
	document       map[string]any
	seen           map[string]bool
	dynamicAnchors map[string]bool
	patterns       map[string]*pattern.Pattern // by stand-in
	renames        []rename
	tuples         []map[string]any
	targets        []string
	anchorUses     int
	patternSize    int
}

// rename is a change of key that waits until every reference has been followed.
type rename struct {
	object   map[string]any
	from, to string
}

// prepare returns the document's patterns, by their stand-ins.
func prepare(document map[string]any, pointer string) (map[string]*pattern.Pattern, []api.Fault) {
	p := preparer{document: document, seen: map[string]bool{}, dynamicAnchors: map[string]bool{}, patterns: map[string]*pattern.Pattern{}}
	p.prefix = pointer
	if draft, ok := document["$schema"].(string); ok && !knownDraft.MatchString(draft) {
		p.add("/$schema", "unknown_draft",
			"%s is not draft-04, -06, -07, 2019-09 or 2020-12; use https://json-schema.org/draft/2020-12/schema or leave $schema out",
			show(draft))
	}
	p.visit(document, "", false)
	// A reference can make a schema of any part of the document.
	for ; len(p.targets) > 0; p.targets = p.targets[1:] {
		target, _ := lookUp(document, p.targets[0])
		p.visit(target, p.targets[0], false)
	}
	for _, r := range p.renames {
		moveKey(r.object, r.from, r.to)
	}
	p.upgradeTuples()
	if len(p.seen) > maxSubschemas {
		p.add("", "schema_too_complex", "the schema has more than %d subschemas; share repeated parts through $defs", maxSubschemas)
	}
	if p.anchorUses > maxAnchorUses {
		p.add("", "schema_too_complex",
			"the schema uses anchors %d times and the limit is %d; refer by pointer, as in #/$defs/name", p.anchorUses, maxAnchorUses)
	}
	return p.patterns, p.sorted()
}

// visit prepares one subschema. rebased is true below a nested $id, which starts a new document.
func (p *preparer) visit(value any, place string, rebased bool) {
	if p.seen[place] || len(p.seen) > maxSubschemas {
		return
	}
	p.seen[place] = true
	if len(place) > maxPointerLength {
		p.add(truncate(place), "schema_too_complex",
			"the path to this subschema is over %d bytes long; shorten its names", maxPointerLength)
		return
	}
	node, ok := value.(map[string]any)
	if !ok {
		return
	}
	for _, keyword := range droppedKeywords {
		delete(node, keyword)
	}
	rebased = dropID(node) && place != "" || rebased
	p.references(node, place, rebased)
	p.compilePatterns(node, place)
	// Generators write draft 4's flags whichever draft they name.
	if draft, _ := p.document["$schema"].(string); !strings.Contains(draft, "/draft-04/") {
		upgradeBounds(node)
	}
	if p.isOldTuple(node) {
		p.tuples = append(p.tuples, node)
	}
	p.names(node["required"], place+"/required")
	p.names(node["type"], place+"/type")
	// Wrapping the choices in one list avoids the old drafts' quadratic check for duplicates.
	if choices, ok := node["enum"].([]any); ok {
		node["enum"] = []any{choices}
	}
	for _, keyword := range schemaKeywords {
		if list, ok := node[keyword].([]any); ok {
			for i, child := range list {
				p.visit(child, place+"/"+keyword+"/"+strconv.Itoa(i), rebased)
			}
		} else if child, ok := node[keyword]; ok {
			p.visit(child, place+"/"+keyword, rebased)
		}
	}
	for _, keyword := range namedKeywords {
		named, _ := node[keyword].(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(named)) {
			childPlace := place + "/" + keyword + "/" + escape(name)
			p.names(named[name], childPlace)
			p.visit(named[name], childPlace, rebased)
		}
	}
}

// dropID removes an identifier that is not an anchor, which leaves every
// reference relative to the root, and reports whether there was one.
func dropID(node map[string]any) (dropped bool) {
	for _, keyword := range []string{"$id", "id"} {
		if id, ok := node[keyword].(string); ok && !strings.HasPrefix(id, "#") {
			delete(node, keyword)
			dropped = dropped || keyword == "$id"
		}
	}
	return dropped
}

// names refuses anything but strings in a list that the library checks for duplicates.
func (p *preparer) names(value any, place string) {
	list, _ := value.([]any)
	for i, item := range list {
		if _, ok := item.(string); !ok {
			p.add(place+"/"+strconv.Itoa(i), "invalid_schema", "%s is in a list of names; write a string", show(item))
			return
		}
	}
}

func (p *preparer) references(node map[string]any, place string, rebased bool) {
	// With one anchor of each name a dynamic reference has one target, so its cost can be estimated.
	if name, ok := node["$dynamicAnchor"].(string); ok {
		if p.dynamicAnchors[name] {
			p.add(place+"/$dynamicAnchor", "unsupported_ref", "the anchor %s is declared twice; rename one", show(name))
		}
		p.dynamicAnchors[name] = true
		p.anchorUses++
	}
	if node["$recursiveAnchor"] == true && place != "" {
		p.add(place+"/$recursiveAnchor", "unsupported_ref", "$recursiveAnchor is supported only at the root; use a plain $ref")
	}
	for _, keyword := range []string{"$ref", "$dynamicRef", "$recursiveRef"} {
		ref, ok := node[keyword].(string)
		at := place + "/" + keyword
		switch {
		case !ok:
		case !strings.HasPrefix(ref, "#"):
			p.add(at, "external_ref",
				"%s points outside the schema, and files and URLs are never read; copy it into $defs and refer to #/$defs/name", show(ref))
		case rebased:
			p.add(at, "unsupported_ref", "%s is under a nested $id; remove that $id and refer from the root", show(ref))
		case ref == "#" || ref == "#/":
		case strings.HasPrefix(ref, "#/"):
			target, err := url.PathUnescape(ref[1:])
			if _, found := lookUp(p.document, target); err != nil || !found {
				p.add(at, "unresolved_ref", "%s leads to nothing in this schema; define it or correct the pointer", show(ref))
				continue
			}
			p.targets = append(p.targets, target)
			node[keyword] = "#" + libraryPointer(withStandIns(p.throughTuples(target)))
		default:
			p.anchorUses++
		}
	}
}

// libraryPointer escapes a pointer as the library does. Otherwise it would compile the target twice.
func libraryPointer(pointer string) string {
	tokens := strings.Split(pointer, "/")
	for i, token := range tokens {
		tokens[i] = url.PathEscape(token)
	}
	return strings.Join(tokens, "/")
}
