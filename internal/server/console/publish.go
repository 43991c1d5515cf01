package console

import (
	"cmp"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-openapi/jsonpointer"
	"go.yaml.in/yaml/v3"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
)

type publishData struct {
	api.PublishOptions
	// Source is the text in the form: a manifest, or a SKILL.md if SkillMD is set.
	Source           string
	SkillMD, Archive bool
	Published        *api.Published
	Problem          *api.Problem
	Faults, Warnings []placedFault
}

// placedFault is a fault with its line of the form's text, if that is known.
type placedFault struct {
	api.Fault
	At numberedLine
}

func publishPage(*visit) (view, error) {
	return view{template: "publish", Title: "Publish", Data: &publishData{}}, nil
}

func (c *console) publishFromForm(v *visit) (view, error) {
	data := &publishData{Source: typedText(v, "source"), SkillMD: v.field("as") == "SKILL.md", PublishOptions: api.PublishOptions{
		Namespace: v.field("namespace"), Version: v.field("version"), Endpoint: v.field("endpoint"),
		DryRun: v.field("action") != "publish", Promote: v.field("promote") != "",
	}}
	if v.field("smoke") != "" {
		data.Smoke = api.SmokeExecute
	}
	published, err := c.submitForm(v, data)
	if data.Problem, err = splitProblem(err); data.Problem != nil {
		data.Faults = data.withLines(data.Problem.Errors)
	} else {
		data.Published, data.Warnings = &published, data.withLines(published.Warnings)
	}
	return view{template: "publish", Title: "Publish", Data: data, status: statusOfProblem(data.Problem)}, err
}

func (c *console) submitForm(v *visit, data *publishData) (none api.Published, err error) {
	content, err := data.content(v)
	switch {
	case err != nil:
		return none, err
	case data.Archive:
		return c.Registry.PublishArchive(v.Context(), v.Caller, content, data.PublishOptions)
	case len(content) == 0:
		return none, api.Problemf(api.CodeMalformed, "there is nothing to publish: paste a manifest, or choose a file")
	case !data.SkillMD:
		return c.Registry.Publish(v.Context(), v.Caller, content, data.PublishOptions)
	}
	files, err := bundle.New("", []bundle.File{{Path: "SKILL.md", Data: content}})
	if err != nil {
		return none, err
	}
	return c.Registry.PublishPackage(v.Context(), v.Caller, files, data.PublishOptions)
}

// content returns the uploaded file's exact bytes, or else the typed text. It copies a file's text into
// the form, so that the user can correct it there.
func (d *publishData) content(v *visit) ([]byte, error) {
	file, header, err := v.FormFile("file")
	if err != nil {
		return []byte(d.Source), nil // the form has been read, so there is no file
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if d.Archive = bundle.IsArchive(content); d.Archive || err != nil {
		return content, err
	}
	d.SkillMD = strings.EqualFold(path.Ext(header.Filename), ".md")
	if d.Source = ""; len(content) <= manifest.MaxBytes {
		text, _ := jsonyaml.Text(content) // the registry says what is wrong with it
		d.Source = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return content, nil
}

var syntaxLine = regexp.MustCompile(`^line (\d+)\b`)

func (d *publishData) withLines(faults []api.Fault) (placed []placedFault) {
	var lines []string
	var root yaml.Node
	if !d.Archive && len(d.Source) <= manifest.MaxBytes {
		// Tabs may indent JSON, but not YAML. If the text does not parse, its faults already have line numbers.
		_ = yaml.Unmarshal([]byte(strings.ReplaceAll(d.Source, "\t", " ")), &root)
		lines = strings.Split(d.Source, "\n")
	}
	for _, fault := range faults {
		number := fault.Line
		if match := syntaxLine.FindStringSubmatch(fault.Message); match != nil && number == 0 {
			number, _ = strconv.Atoi(match[1]) // an overflow fails the range check below
		} else if !d.SkillMD && len(root.Content) > 0 {
			number = lineOfPointer(root.Content[0], fault.Pointer)
		}
		next := placedFault{Fault: fault}
		if 0 < number && number <= len(lines) {
			text := []rune(lines[number-1])
			next.At = numberedLine{number, string(text[:min(len(text), 200)])}
		}
		placed = append(placed, next)
	}
	return placed
}

// lineOfPointer returns the line of the deepest part of a JSON Pointer that exists, or 0. So a missing
// field gets the line of its parent.
func lineOfPointer(node *yaml.Node, pointer string) (line int) {
	for _, token := range strings.Split(pointer, "/")[1:] {
		var child *yaml.Node
		for i, item := range node.Content {
			if node.Kind == yaml.SequenceNode && strconv.Itoa(i) == token {
				child, line = item, item.Line
			} else if node.Kind == yaml.MappingNode && i%2 == 0 && item.Value == jsonpointer.Unescape(token) {
				child, line = node.Content[i+1], item.Line
			}
		}
		if child == nil {
			break
		}
		node = cmp.Or(child.Alias, child)
	}
	return line
}

// Rejects reports whether a fault is about one of the form's own fields.
func (d *publishData) Rejects(field string) bool {
	for _, fault := range d.Faults {
		if fault.Pointer == "/"+field && fault.At.Number == 0 {
			return true
		}
	}
	return false
}
