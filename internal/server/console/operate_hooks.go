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
	"skillshub/internal/domain/etag"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/hook"
)

func (o operator) hooks(v *visit) (any, error) {
	found, err := o.Hooks.List(v.Context(), v.Caller, v.paging())
	return listPageOf(v, found), err
}

// hookPage is a hook with its editable Source.
type hookPage struct {
	api.Hook
	Source, ETag string
	// Deleted is true if the page only gives back the text of a form that came too late.
	Deleted bool
}

func (o operator) hook(v *visit) (any, error) {
	found, err := o.Hooks.Get(v.Context(), v.Caller, v.param("name"))
	if api.CodeOf(err) == api.CodeNotFound && v.PostForm.Has("source") {
		return hookPage{Hook: api.Hook{Name: v.param("name")}, Deleted: true}, nil
	} else if err != nil {
		return nil, err
	}
	source, err := hookYAML(found)
	return hookPage{Hook: found, Source: source, ETag: hook.ETag(found)}, err
}

func (o operator) addHook(v *visit) (actionResult, error) {
	name := v.posted("name")
	result, err := o.saveHook(v, name, etag.Condition{IfNoneMatch: etag.Any})
	if api.CodeOf(err) == api.CodePreconditionFailed {
		err = api.Problemf(api.CodeConflict, "there is already a hook named %q: choose another name, or edit that one", name)
	}
	return result, err
}

func (o operator) editHook(v *visit) (actionResult, error) {
	return o.saveHook(v, v.param("name"), etag.Condition{IfMatch: cmp.Or(v.posted("etag"), etag.None)})
}

func (o operator) saveHook(v *visit, name string, only etag.Condition) (actionResult, error) {
	source := []byte(v.PostForm.Get("source"))
	compact, err := jsonyaml.JSONOrYAML(source)
	if err != nil {
		return actionResult{}, err
	}
	var spec api.Hook
	if err = jsonyaml.Decode(compact, &spec); err == nil {
		_, err = o.Hooks.Put(v.Context(), v.Caller, name, spec, only)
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
	err := o.Hooks.Delete(v.Context(), v.Caller, name, etag.Condition{IfMatch: v.posted("etag")})
	return actionResult{message: "The hook " + name + " is deleted.", next: "/operate/hooks"}, err
}

// placeHookFaults gives each fault its line of the source, and sorts them by it.
func placeHookFaults(source []byte, faults []api.Fault) {
	for i, placed := range placeFaults(faults, string(source), true) {
		faults[i] = placed.Fault
		faults[i].Line = cmp.Or(placed.At.Number, placed.Line)
	}
}

// hookYAML returns a hook's editable fields as YAML. It converts from JSON, to keep the API's field names
// and exact numbers.
func hookYAML(spec api.Hook) (string, error) {
	spec.Name, spec.Plugin, spec.Secret, spec.LastFailure = "", "", "", nil
	encoded, err := json.Marshal(spec)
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
