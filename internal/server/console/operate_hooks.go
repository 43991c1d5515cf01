package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"go.yaml.in/yaml/v3"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

func (o operator) hooks(v *visit) (any, error) {
	found, err := o.Hooks.List(v.Context(), v.Caller, v.paging())
	return listPageOf(v, found), err
}

func (o operator) hook(v *visit) (any, error) {
	found, err := o.Hooks.Get(v.Context(), v.Caller, v.param("name"))
	if err != nil {
		return nil, err
	}
	source, err := hookYAML(found)
	return struct {
		api.Hook
		Source string
	}{found, source}, err
}

func (o operator) addHook(v *visit) (actionResult, error) {
	name := v.posted("name")
	if _, err := o.Hooks.Get(v.Context(), v.Caller, name); err == nil {
		return actionResult{}, api.Problemf(api.CodeConflict, "there is already a hook named %q: choose another name, or edit that one",
			name)
	}
	return o.saveHook(v, name)
}

func (o operator) editHook(v *visit) (actionResult, error) { return o.saveHook(v, v.param("name")) }

func (o operator) saveHook(v *visit, name string) (actionResult, error) {
	source := []byte(v.PostForm.Get("source"))
	compact, err := jsonyaml.JSONOrYAML(source)
	if err != nil {
		return actionResult{}, err
	}
	var spec api.Hook
	if err = jsonyaml.Decode(compact, &spec); err == nil {
		_, err = o.Hooks.Put(v.Context(), v.Caller, name, spec)
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		placeHookFaults(source, problem.Errors)
	}
	message := "The hook " + name + " is saved, and acts from the next call on."
	return actionResult{message: message, next: "/operate/hooks/" + url.PathEscape(name)}, err
}

func (o operator) deleteHook(v *visit) (actionResult, error) {
	name := v.param("name")
	if !v.confirmed() {
		return v.askToConfirm("Delete", fmt.Sprintf("Delete the hook %s?", name),
			"It stops acting at the next call, and its definition is not kept.")
	}
	return actionResult{message: "The hook " + name + " is deleted.", next: "/operate/hooks"}, o.Hooks.Delete(v.Context(), v.Caller, name)
}

// placeHookFaults sets each fault's line in the YAML source.
func placeHookFaults(source []byte, faults []api.Fault) {
	var root yaml.Node
	if yaml.Unmarshal(source, &root) != nil || len(root.Content) == 0 {
		return
	}
	for i, fault := range faults {
		faults[i].Line = cmp.Or(lineOfPointer(root.Content[0], fault.Pointer), fault.Line)
	}
}

// hookYAML returns a hook's editable fields as YAML. It converts from JSON, to keep the API's field names
// and exact numbers.
func hookYAML(hook api.Hook) (string, error) {
	hook.Name, hook.Plugin, hook.Secret, hook.LastFailure = "", "", "", nil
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
