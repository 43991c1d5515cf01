package schema

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// replaceEquality swaps const, enum and uniqueItems for versions that use a
// set. The library scans an enum for each value, and its hash of items is easy
// to collide.
func replaceEquality(n *node) {
	n.Extensions = map[string]jsonschema.ExtSchema{}
	if len(n.Enum) > 0 {
		n.Extensions["enum"] = newChoices("enum", n.Enum[0].([]any)) // as prepare wrapped it
	}
	if len(n.Constant) > 0 {
		n.Extensions["const"] = newChoices("const", n.Constant)
	}
	if n.UniqueItems {
		n.Extensions["uniqueItems"] = uniqueItems{}
	}
	n.Enum, n.Constant, n.UniqueItems = nil, nil, false
}

type choices struct {
	keyword string
	values  map[string]any // by canonical form
	rule    string
}

func newChoices(keyword string, values []any) *choices {
	c := &choices{keyword: keyword, values: make(map[string]any, len(values)), rule: "must be one of " + show(values)}
	for _, value := range values {
		c.values[canonical(value)] = value
	}
	return c
}

func (c *choices) Validate(ctx jsonschema.ValidationContext, value any) error {
	if _, ok := c.values[canonical(value)]; !ok {
		return ctx.Error(c.keyword, "%s", c.rule)
	}
	return nil
}

type uniqueItems struct{}

func (uniqueItems) Validate(ctx jsonschema.ValidationContext, value any) error {
	items, _ := value.([]any)
	first := map[string]int{}
	for i, item := range items {
		key := canonical(item)
		if j, ok := first[key]; ok {
			return ctx.Error("uniqueItems", "items %d and %d are equal", j, i)
		}
		first[key] = i
	}
	return nil
}

// canonical gives the same text for two values exactly when JSON Schema considers them equal.
func canonical(value any) string {
	return string(appendCanonical(nil, value))
}

func appendCanonical(text []byte, value any) []byte {
	switch value := value.(type) {
	case bool:
		text = strconv.AppendBool(text, value)
	case string:
		text = strconv.AppendInt(append(text, '"'), int64(len(value)), 10)
		text = append(append(text, ':'), value...)
	case json.Number:
		if value == "-0" || strings.ContainsAny(string(value), ".eE") {
			exact, _ := new(big.Rat).SetString(string(value))
			value = json.Number(exact.RatString())
		}
		text = append(text, value...)
	case []any:
		text = append(text, '[')
		for _, item := range value {
			text = appendCanonical(text, item)
		}
		text = append(text, ']')
	case map[string]any:
		text = append(text, '{')
		for _, name := range slices.Sorted(maps.Keys(value)) {
			text = appendCanonical(appendCanonical(text, name), value[name])
		}
		text = append(text, '}')
	}
	return append(text, ',')
}
