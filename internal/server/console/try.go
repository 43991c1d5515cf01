package console

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-openapi/jsonpointer"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/server/front"
	"skillshub/internal/service/gateway"
)

type tryData struct {
	skillHead
	// Fields is one field for all the params if AsJSON.
	Fields    []*paramField
	AsJSON    bool
	Example   int
	MayInvoke bool
	// RequestID lets the gateway replay the outcome, if the form is sent again after a refusal.
	RequestID string
	Reply     *api.GatewayReply
}

// paramField is a parameter as a control: "choice", "text", "number" or "json".
type paramField struct {
	schemaRow
	Name, Control, Value string
	Choices              []paramChoice
	Faults               []string
	// Empty sends a text of no characters, where a blank field would leave the parameter out.
	Empty bool
}

type paramChoice struct{ JSON, Label string }

func (c *console) tryPage(v *visit) (view, error) {
	head, err := c.openSkill(v, v.field("version"))
	switch {
	case err != nil:
		return view{}, err
	case v.Method == http.MethodPost && (head.Shown == nil || !head.Callable()):
		return view{}, api.Problemf(api.CodeConflict, "%s can no longer be called, so nothing was done: its page says why", head.ID)
	case head.Shown == nil:
		return absentSkill(head), nil
	case !head.Callable():
		return redirect(head.URL()), nil
	}
	data := &tryData{skillHead: head, MayInvoke: v.Caller.Has(api.ScopeInvoke), RequestID: "console-" + rand.Text()}
	data.Example, _ = strconv.Atoi(v.field("example")) // anything else is the first
	data.buildFields(v.field("as"))
	shown := view{template: "skill-try", Title: "Try " + head.ID.String(), Data: data}
	if v.Method == http.MethodPost {
		shown.status, err = c.callFromForm(v, data)
	}
	if data.Reply != nil && data.Reply.Status == api.StatusInProgress {
		return redirect("/tasks/" + data.Reply.TaskID), err
	}
	return shown, err
}

// buildFields makes the form's fields and fills them from an example. An example that does not fit them is
// shown as JSON.
func (d *tryData) buildFields(as string) {
	sample := jsonyaml.ValueOf(sampleParams(d.Spec, d.Example))
	unplaced := maps.Collect(sample.Members())
	schemas, ambiguous := map[string]jsonyaml.Value{}, false
	for _, row := range schemaRows(d.Spec.InputSchema) {
		if row.nested {
			continue
		} else if earlier, repeated := schemas[row.Path]; repeated {
			// One field cannot offer what two shapes of a oneOf want under the same name.
			ambiguous = ambiguous || earlier != row.schema
			continue
		}
		schemas[row.Path], d.Fields = row.schema, append(d.Fields, newParamField(row, sample.Get(row.Path)))
		// A field cannot hold a carriage return.
		if !strings.Contains(sample.Get(row.Path).Str(), "\r") {
			delete(unplaced, row.Path)
		}
	}
	if d.AsJSON = as == "json" || as == "" && (len(unplaced) > 0 || ambiguous) || d.Fields == nil; d.AsJSON {
		row := schemaRow{Path: "params", Type: "object"}
		d.Fields = []*paramField{{schemaRow: row, Name: "params", Control: "json", Value: prettyValue(sample)}}
	}
}

func newParamField(row schemaRow, sample jsonyaml.Value) *paramField {
	field := &paramField{schemaRow: row, Name: "p." + row.Path, Value: sample.Text()}
	choices := row.schema.Get("enum")
	kind := strings.TrimPrefix(strings.TrimSuffix(row.Type, " or null"), "null or ")
	if kind == "boolean" {
		choices = "[true,false]"
	}
	switch {
	case choices.IsArray():
		field.Control = "choice"
		for _, choice := range choices.Items() {
			field.Choices = append(field.Choices, paramChoice{string(choice), choice.Text()})
			if choice.IsString() == sample.IsString() && choice.Text() == sample.Text() {
				field.Value = string(choice)
			}
		}
	case kind == "number" || kind == "integer":
		field.Control = "number"
	case kind != "string":
		field.Control, field.Value = "json", prettyValue(sample)
	case sample == "null":
		field.Control, field.Value = "text", ""
	default:
		field.Control, field.Empty = "text", sample == `""`
	}
	return field
}

// read returns the field's posted value as JSON, or nil if it is empty or invalid.
func (f *paramField) read(v *visit) json.RawMessage {
	f.Value, f.Empty = typedText(v, f.Name), v.posted("empty."+f.Name) != ""
	if f.unset() {
		return nil
	}
	if f.Control == "text" {
		encoded, _ := json.Marshal(f.Value) // a string always encodes
		return encoded
	}
	value, err := jsonyaml.JSON([]byte(f.Value))
	if problem, _ := splitProblem(err); problem != nil && f.Control == "number" {
		f.Faults = append(f.Faults, "this is not a number: write it like 1250 or -0.5, with no separators")
	} else if problem != nil {
		f.Faults = append(f.Faults, problem.Detail)
	}
	return value
}

func (f *paramField) unset() bool {
	if f.Control == "text" {
		return f.Value == "" && !f.Empty
	}
	return strings.TrimSpace(f.Value) == ""
}

// typedText returns a posted field with LF line ends. Browsers always send CRLF.
func typedText(v *visit, name string) string {
	return strings.ReplaceAll(v.PostForm.Get(name), "\r\n", "\n")
}

func (c *console) callFromForm(v *visit, data *tryData) (status int, err error) {
	values := map[string]json.RawMessage{}
	for _, field := range data.Fields {
		if value := field.read(v); value != nil {
			values[field.Path] = value
		}
	}
	if data.hasFaults() {
		return http.StatusBadRequest, nil
	}
	request := gateway.Request{GatewayRequest: api.GatewayRequest{RequestID: v.field("request_id"), Params: values["params"]}}
	request.FoundBy = v.posted("found_by")
	if !data.AsJSON {
		request.Params, _ = json.Marshal(values) // each value has been checked
	}
	if len(request.Params) > gateway.MaxRequestBytes {
		return 0, api.Problemf(api.CodeTooLarge, "the params are over the limit of %d KiB: send less", gateway.MaxRequestBytes>>10)
	}
	wanted, err := skill.ParseRange(data.Shown.Version)
	if err != nil {
		return 0, err
	}
	if err := front.AdmissionOf(v.Context()).CountAsCall(); err != nil {
		return 0, err
	}
	reply, err := c.Gateway.Invoke(v.Context(), v.Caller, skill.Dependency{ID: data.ID, Range: wanted}, request)
	if problem, _ := splitProblem(err); problem != nil {
		reply, err = gateway.Refusal(problem), nil
	}
	data.Reply = &reply.GatewayReply
	data.Reply.Errors = slices.DeleteFunc(slices.Clone(reply.Errors), data.attachFault)
	if len(data.Reply.Errors) == 0 && data.hasFaults() {
		data.Reply.Message = "The faults are shown at their fields."
	}
	if reply.HTTPStatus >= http.StatusInternalServerError {
		return 0, err // the page is a 200: only the skill failed
	}
	return reply.HTTPStatus, err
}

func (d *tryData) hasFaults() bool {
	return slices.ContainsFunc(d.Fields, func(field *paramField) bool { return field.Faults != nil })
}

// attachFault adds a fault to the field that it points to, and reports whether there is such a field.
func (d *tryData) attachFault(fault api.Fault) (placed bool) {
	inner, found := strings.CutPrefix(fault.Pointer, "/params")
	for _, field := range d.Fields {
		// The fault for a missing parameter points at its parent object.
		if inner == "" && fault.Code == "required" && field.Required && field.unset() {
			field.Faults, placed = append(field.Faults, "this is required: fill it in"), true
		}
		own := "/" + jsonpointer.Escape(field.Path)
		if d.AsJSON {
			own = ""
		}
		if rest, within := strings.CutPrefix(inner+"/", own+"/"); found && within {
			field.Faults = append(field.Faults, strings.TrimPrefix(strings.TrimSuffix(rest, "/")+": ", ": ")+fault.Message)
			return true
		}
	}
	return placed
}

func prettyValue(value jsonyaml.Value) string {
	var pretty bytes.Buffer
	_ = json.Indent(&pretty, []byte(value), "", "  ") // an absent value gives ""
	return pretty.String()
}
