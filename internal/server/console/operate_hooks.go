package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

func (d desk) hooks(v *visit) (any, error) {
	found, err := d.Hooks.List(v.Caller, v.paging())
	return deskRowsOf(v, found), err
}

func (d desk) hook(v *visit) (any, error) {
	found, err := d.Hooks.Get(v.Caller, v.param("name"))
	if err != nil {
		return nil, err
	}
	source, err := hookYAML(found)
	return struct {
		api.Hook
		Source string
	}{found, source}, err
}

func (d desk) addHook(v *visit) (deskOutcome, error) {
	name := v.sent("name")
	if _, err := d.Hooks.Get(v.Caller, name); err == nil {
		return deskOutcome{}, api.Problemf(api.CodeConflict, "there is already a hook named %q: choose another name, or edit that one", name)
	}
	return d.saveHook(v, name)
}

func (d desk) editHook(v *visit) (deskOutcome, error) { return d.saveHook(v, v.param("name")) }

func (d desk) saveHook(v *visit, name string) (deskOutcome, error) {
	source := []byte(v.PostForm.Get("source"))
	compact, err := jsonyaml.JSONOrYAML(source)
	if err != nil {
		return deskOutcome{}, err
	}
	var spec api.Hook
	if err = jsonyaml.Decode(compact, &spec); err == nil {
		_, err = d.Hooks.Put(v.Context(), v.Caller, name, spec)
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		placeHookFaults(source, problem.Errors)
	}
	return deskOutcome{said: "The hook " + name + " is saved, and acts from the next call on.", next: "/operate/hooks/" + url.PathEscape(name)}, err
}

func (d desk) deleteHook(v *visit) (deskOutcome, error) {
	name := v.param("name")
	if !v.confirmed() {
		return v.askFirst("Delete", fmt.Sprintf("Delete the hook %s?", name), "It stops acting at the next call, and its definition is not kept.")
	}
	return deskOutcome{said: "The hook " + name + " is deleted.", next: "/operate/hooks"}, d.Hooks.Delete(v.Context(), v.Caller, name)
}

// placeHookFaults gives each fault the line of its field or, if that is missing, of the nearest one around it.
func placeHookFaults(source []byte, faults []api.Fault) {
	var root yaml.Node
	if yaml.Unmarshal(source, &root) != nil || len(root.Content) == 0 {
		return
	}
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for i, fault := range faults {
		node := root.Content[0]
		for step := range strings.SplitSeq(strings.TrimPrefix(fault.Pointer, "/"), "/") {
			var line int
			if node, line = yamlChild(node, unescape.Replace(step)); node == nil {
				break
			}
			faults[i].Line = line
		}
	}
}

func yamlChild(parent *yaml.Node, step string) (child *yaml.Node, line int) {
	for i, node := range parent.Content {
		if parent.Kind == yaml.SequenceNode && strconv.Itoa(i) == step {
			return node, node.Line
		} else if parent.Kind == yaml.MappingNode && i%2 == 0 && node.Value == step {
			return parent.Content[i+1], node.Line
		}
	}
	return nil, 0
}

// hookYAML writes what an admin may edit. It goes through JSON, whose names and digits are the API's.
func hookYAML(hook api.Hook) (string, error) {
	hook.Name, hook.Plugin, hook.Secret = "", "", ""
	encoded, err := json.Marshal(hook)
	if err != nil {
		return "", err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	root, err := yamlOfJSON(decoder)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(root), encoder.Close())
	return out.String(), err
}

func yamlOfJSON(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
	switch token := token.(type) {
	case nil:
		node.Value = "null"
	case string:
		node.Tag = "!!str"
	case json.Delim:
		if node = (&yaml.Node{Kind: yaml.MappingNode}); token == '[' {
			node.Kind = yaml.SequenceNode
		}
		for decoder.More() {
			child, err := yamlOfJSON(decoder)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = decoder.Token()
	}
	return node, err
}
