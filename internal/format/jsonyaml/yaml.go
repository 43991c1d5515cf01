package jsonyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"skillshub/api"
)

// Aliases may expand a document to this multiple of its size, plus the allowance.
const (
	aliasGrowth    = 8
	aliasAllowance = 256 << 10
)

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)

// JSONOrYAML checks a document in either syntax and returns it as compact JSON.
// One that opens with a bracket is JSON, so that broken JSON is never read as
// YAML. A YAML scalar is text unless it is null, true, false or a number as JSON
// spells them: 1.10 keeps its zero, and no, 007 and 2024-01-31 stay as typed.
func JSONOrYAML(data []byte) ([]byte, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	if isJSON(text) {
		return compactJSON(text)
	}
	return fromYAML(text, converter{maxDepth: MaxDepth})
}

func isJSON(text []byte) bool {
	start := bytes.TrimLeft(text, whitespace)
	return len(start) == 0 || start[0] == '{' || start[0] == '['
}

func fromYAML(text []byte, c converter) ([]byte, error) {
	start := bytes.TrimLeft(text, whitespace)
	if fault, found := pasteFault(text, len(text)-len(start), ""); found {
		return nil, api.Refuse(api.CodeMalformed, fault)
	}
	if faults := oddSpaceFaults(text); len(faults) > 0 {
		return nil, api.Refuse(api.CodeMalformed, faults...)
	}
	root, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	c.budget = aliasGrowth*len(text) + aliasAllowance
	c.value(root)
	if len(c.faults) > 0 {
		return nil, api.Refuse(api.CodeMalformed, c.faults...)
	}
	return c.out, nil
}

func parseYAML(text []byte) (*yaml.Node, error) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, emptyDocument()
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil && fenceLine.Match(text):
			fault, _ := pasteFault(text, fenceLine.FindIndex(text)[0], "")
			return nil, api.Refuse(api.CodeMalformed, fault)
		case err != nil:
			return nil, api.Refuse(api.CodeMalformed, api.Faultf("", "syntax",
				`%.300s: this is neither JSON nor YAML; indent with spaces, and quote text that holds ": " or starts with a symbol`,
				strings.TrimPrefix(err.Error(), "yaml: ")))
		}
		node := document.Content[0]
		if node.Tag == "!!null" && node.Value == "" {
			continue // A closing "---" starts a document that holds nothing.
		}
		if root != nil {
			return nil, api.Refuse(api.CodeMalformed, faultAtLine(node.Line, node.Column, "", "several_documents",
				"a second YAML document starts here: send one at a time or, if this is a SKILL.md, send its folder"))
		}
		root = node
	}
}

// converter writes a tree of YAML nodes as JSON.
type converter struct {
	maxDepth int
	// lenient allows repeated keys, NUL and unknown tags.
	lenient bool

	out     []byte
	path    []string
	budget  int
	stopped bool
	faults  []api.Fault
}

type member struct{ key, value *yaml.Node }

func (c *converter) report(node *yaml.Node, code, message string) {
	if c.stopped {
		return
	}
	var pointer jsontext.Pointer
	for _, step := range c.path {
		pointer = pointer.AppendToken(step)
	}
	c.faults = append(c.faults, faultAtLine(node.Line, node.Column, shortenPointer(string(pointer)), code, message))
	c.stopped = len(c.faults) == maxFaults
}

func (c *converter) stop(node *yaml.Node, code, message string) {
	c.report(node, code, message)
	c.stopped = true
}

// visit follows an alias, and deducts the node's size from the expansion budget.
func (c *converter) visit(node *yaml.Node) *yaml.Node {
	target := node
	if node.Kind == yaml.AliasNode {
		target = node.Alias
	}
	if c.budget -= len(target.Value) + 1; c.budget < 0 {
		c.stop(node, "alias_expansion", "aliases expand the document to many times its size: use fewer, or $ref in a schema")
	}
	return target
}

func (c *converter) value(node *yaml.Node) {
	node = c.visit(node)
	switch {
	case c.stopped:
	case node.Kind == yaml.ScalarNode:
		c.scalar(node)
	case len(c.path) == c.maxDepth:
		c.stop(node, "too_deep", tooDeepMessage)
	case node.Kind == yaml.SequenceNode:
		c.out = append(c.out, '[')
		for i, item := range node.Content {
			if i > 0 {
				c.out = append(c.out, ',')
			}
			c.child(strconv.Itoa(i), item)
		}
		c.out = append(c.out, ']')
	default:
		c.out = append(c.out, '{')
		for i, m := range c.members(node, 0) {
			if i > 0 {
				c.out = append(c.out, ',')
			}
			c.quote(m.key)
			c.out = append(c.out, ':')
			c.child(m.key.Value, m.value)
		}
		c.out = append(c.out, '}')
	}
}

func (c *converter) child(step string, node *yaml.Node) {
	c.path = append(c.path, step)
	c.value(node)
	c.path = c.path[:len(c.path)-1]
}

// members lists a mapping's own keys, then those that it merges with "<<".
func (c *converter) members(mapping *yaml.Node, merges int) []member {
	var members []member
	var sources []*yaml.Node
	seen, positions := map[string]bool{}, map[string]int{}
	for i := 0; i < len(mapping.Content) && !c.stopped; i += 2 {
		key, value := c.visit(mapping.Content[i]), mapping.Content[i+1]
		switch {
		case key.Kind != yaml.ScalarNode:
			c.report(key, "key_not_text", "a key must be text: quote a value that starts with { or [")
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		case key.Tag == "!!merge":
			sources = append(sources, value)
		case seen[key.Value] && c.lenient:
			members[positions[key.Value]].value = value
		case seen[key.Value]:
			c.path = append(c.path, key.Value)
			c.report(key, "duplicate_key", duplicateKeyMessage(key.Value))
			c.path = c.path[:len(c.path)-1]
		default:
			seen[key.Value], positions[key.Value] = true, len(members)
			members = append(members, member{key, value})
		}
	}
	for _, source := range sources {
		target := c.visit(source)
		if target.Kind != yaml.MappingNode || merges == MaxDepth {
			c.stop(source, "bad_merge", "<< takes mappings, which may not merge themselves: point it at another mapping")
		}
		if c.stopped {
			return nil
		}
		for _, m := range c.members(target, merges+1) {
			if !seen[m.key.Value] {
				seen[m.key.Value] = true
				members = append(members, m)
			}
		}
	}
	return members
}

func (c *converter) scalar(node *yaml.Node) {
	switch tag := node.ShortTag(); {
	case !c.lenient && (!strings.HasPrefix(tag, "!!") || tag == "!!binary"):
		c.report(node, "yaml_tag", fmt.Sprintf("the tag %.40q has no JSON form: remove it, or quote the text", tag))
	case tag == "!!null":
		c.out = append(c.out, "null"...)
	case tag == "!!bool" && (strings.EqualFold(node.Value, "true") || strings.EqualFold(node.Value, "false")):
		c.out = append(c.out, strings.ToLower(node.Value)...)
	case (node.Style == 0 || tag == "!!int" || tag == "!!float") && jsonNumber.MatchString(node.Value):
		c.out = append(c.out, node.Value...)
	default:
		c.quote(node)
	}
}

func (c *converter) quote(node *yaml.Node) {
	if !c.lenient && strings.Contains(node.Value, "\x00") {
		c.report(node, "nul_character", nulMessage)
	}
	var err error
	if c.out, err = jsontext.AppendQuote(c.out, node.Value); err != nil {
		c.report(node, "not_utf8", "the text is not UTF-8: save it as UTF-8")
	}
}
