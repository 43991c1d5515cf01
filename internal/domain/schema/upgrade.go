package schema

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"skillshub/internal/domain/pattern"
)

var (
	annotationKeywords = []string{"title", "description", "default", "example", "examples", "deprecated", "readOnly", "writeOnly", "$comment"}
	// These apply other schemas to the same value.
	inPlaceKeywords = []string{"$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"}

	// In these drafts, the keywords beside a $ref do nothing.
	draftBefore2019 = regexp.MustCompile(`/draft-0[467]/`)
)

// Upgrade rewrites a decoded schema, in place, as draft 2020-12 with no $schema and no "nullable".
func Upgrade(document map[string]any) {
	draft, _ := document["$schema"].(string)
	u := upgrader{refStandsAlone: draftBefore2019.MatchString(draft), moved: map[string]string{}}
	u.visit(document, "", "")
	for ; len(u.referrers) > 0; u.referrers = u.referrers[1:] {
		referrer := u.referrers[0]
		target := fromURL(referrer["$ref"].(string)[1:])
		if place, ok := u.moved[target]; ok && place != target {
			referrer["$ref"] = "#" + libraryPointer(place)
		} else if unvisited, found := lookUp(document, target); found {
			u.visit(unvisited, target, target) // such as OpenAPI's #/components/schemas/name
		}
	}
}

type upgrader struct {
	refStandsAlone bool
	// moved gives each subschema's new pointer by its old one.
	moved     map[string]string
	referrers []map[string]any
}

// visit upgrades the subschema that was at the pointer from, and will be at to.
func (u *upgrader) visit(value any, from, to string) {
	if _, seen := u.moved[from]; seen {
		return
	}
	u.moved[from] = to
	schema, ok := value.(map[string]any)
	if !ok {
		return
	}
	if u.refStandsAlone && schema["$ref"] != nil {
		dropRulesBesideRef(schema)
	}
	upgradeIdentifiers(schema)
	upgradeBounds(schema)
	if source, ok := schema["pattern"].(string); ok {
		schema["pattern"] = pattern.FromPython(source)
	}
	oldNames := upgradeContainers(schema)
	if notNull := upgradeNullable(schema); notNull != nil {
		u.children(notNull, nil, from, to+"/anyOf/0")
		// The new anyOf is set aside meanwhile, since it is not what the old pointers mean by that name.
		choice := schema["anyOf"]
		delete(schema, "anyOf")
		defer func() { schema["anyOf"] = choice }()
	}
	u.children(schema, oldNames, from, to)
}

// children visits a schema's subschemas. oldNames gives the former name of each keyword that was renamed.
func (u *upgrader) children(schema map[string]any, oldNames map[string]string, from, to string) {
	if ref, _ := schema["$ref"].(string); strings.HasPrefix(ref, "#/") {
		u.referrers = append(u.referrers, schema)
	}
	for keyword, value := range schema {
		from, to := from+"/"+keyword, to+"/"+keyword
		if old, ok := oldNames[keyword]; ok {
			from = strings.TrimSuffix(from, keyword) + old
		}
		list, isList := value.([]any)
		switch {
		case slices.Contains(namedKeywords, keyword):
			named, _ := value.(map[string]any)
			for name, child := range named {
				u.visit(child, from+"/"+escape(name), to+"/"+escape(name))
			}
		case !slices.Contains(schemaKeywords, keyword):
		case isList:
			for i, child := range list {
				u.visit(child, from+"/"+strconv.Itoa(i), to+"/"+strconv.Itoa(i))
			}
		default:
			u.visit(value, from, to)
		}
	}
}

func dropRulesBesideRef(schema map[string]any) {
	kept := slices.Concat(annotationKeywords, nullableKeywords, []string{"$ref", "definitions", "$defs", "components"})
	maps.DeleteFunc(schema, func(keyword string, _ any) bool { return !slices.Contains(kept, keyword) })
}

func upgradeIdentifiers(schema map[string]any) {
	dropID(schema)
	for _, keyword := range []string{"$id", "id"} {
		if id, ok := schema[keyword].(string); ok {
			delete(schema, keyword)
			if name := id[1:]; name != "" && !strings.HasPrefix(name, "/") {
				schema["$anchor"] = name
			}
		}
	}
	// Only the root may be a recursive anchor, so this is a plain reference.
	if ref, ok := schema["$recursiveRef"]; ok {
		schema["$ref"] = ref
	}
	for _, keyword := range []string{"$schema", "$recursiveRef", "$recursiveAnchor"} {
		delete(schema, keyword)
	}
}

var exclusiveKeywords = map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}

// upgradeBounds turns the exclusive flags of draft 4 and OpenAPI 3.0 into numbers.
func upgradeBounds(schema map[string]any) {
	for inclusive, exclusive := range exclusiveKeywords {
		if flag, ok := schema[exclusive].(bool); ok {
			delete(schema, exclusive)
			if flag {
				moveKey(schema, inclusive, exclusive)
			}
		}
	}
}

// upgradeContainers renames the keywords that hold subschemas, and returns their old names by their new ones.
func upgradeContainers(schema map[string]any) map[string]string {
	oldNames := map[string]string{}
	move := func(from, to string) {
		if moveKey(schema, from, to) {
			oldNames[to] = from
		}
	}
	if _, isTuple := schema["items"].([]any); isTuple {
		move("items", "prefixItems")
		move("additionalItems", "items")
	}
	delete(schema, "additionalItems")
	if schema["$defs"] == nil {
		move("definitions", "$defs")
	}
	dependencies, _ := schema["dependencies"].(map[string]any)
	for name, dependency := range dependencies {
		keyword := "dependentSchemas"
		if _, isList := dependency.([]any); isList {
			keyword = "dependentRequired"
		}
		if _, ok := schema[keyword].(map[string]any); !ok {
			schema[keyword], oldNames[keyword] = map[string]any{}, "dependencies"
		}
		schema[keyword].(map[string]any)[name] = dependency
	}
	delete(schema, "dependencies")
	return oldNames
}

// upgradeNullable spells "nullable" in standard keywords. If references or combinators had to
// move into the first branch of a new anyOf, it returns that branch.
func upgradeNullable(schema map[string]any) (notNull map[string]any) {
	nullable := isNullable(schema)
	for _, keyword := range nullableKeywords {
		delete(schema, keyword)
	}
	if !nullable {
		return nil
	}
	if kind, ok := schema["type"].(string); ok {
		schema["type"] = []any{kind}
	}
	if constant, ok := schema["const"]; ok {
		schema["enum"] = []any{constant}
		delete(schema, "const")
	}
	for keyword, null := range map[string]any{"type": "null", "enum": nil} {
		if list, ok := schema[keyword].([]any); ok && !slices.Contains(list, null) {
			schema[keyword] = append(list, null)
		}
	}
	notNull = map[string]any{}
	for _, keyword := range inPlaceKeywords {
		if value, ok := schema[keyword]; ok {
			notNull[keyword] = value
			delete(schema, keyword)
		}
	}
	if len(notNull) == 0 {
		return nil
	}
	schema["anyOf"] = []any{notNull, map[string]any{"type": "null"}}
	return notNull
}

func moveKey(object map[string]any, from, to string) bool {
	value, ok := object[from]
	if ok {
		object[to] = value
		delete(object, from)
	}
	return ok
}
