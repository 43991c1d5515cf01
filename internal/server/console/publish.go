package console

import (
	"io"
	"path"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
)

type publishData struct {
	api.PublishOptions
	// Source is the text in the form: a manifest, or a SKILL.md if SkillMD is set.
	Source  string
	SkillMD bool
	// FromFile says that the file is sent, and not the text. File is its name.
	FromFile bool
	File     string
	// SentTo is the endpoint that overrode the manifest's.
	SentTo string
	// Promoted outlasts the form's own box.
	Promoted         bool
	Published        *api.Published
	Problem          *api.Problem
	Faults, Warnings []placedFault

	// These describe what was sent, whichever it was.
	text              string
	isPage, isArchive bool
}

func publishPage(*visit) (view, error) {
	return view{template: "publish", Title: "Publish", Data: &publishData{}}, nil
}

func (c *console) publishFromForm(v *visit) (view, error) {
	data := &publishData{Source: typedText(v, "source"), SkillMD: v.field("as") == "SKILL.md", PublishOptions: api.PublishOptions{
		Namespace: v.field("namespace"), Name: v.field("name"), Version: v.field("version"), Endpoint: v.field("endpoint"),
		DryRun: v.field("action") != "publish", Promote: v.field("promote") != "",
	}}
	data.FromFile, data.SentTo, data.Promoted = v.posted("from") == "file", data.Endpoint, data.Promote
	if v.field("smoke") != "" {
		data.Smoke = api.SmokeExecute
	}
	published, err := c.submitForm(v, data)
	if data.Problem, err = splitProblem(err); data.Problem != nil {
		data.Faults = data.withLines(data.Problem.Errors)
	} else {
		data.Published, data.Warnings = &published, data.withLines(published.Warnings)
	}
	if data.Published != nil && !data.DryRun && published.Current {
		// The overrides were for this skill, and must not reach the next.
		data.PublishOptions = api.PublishOptions{Namespace: data.Namespace}
	}
	return view{template: "publish", Title: "Publish", Data: data, status: statusOfProblem(data.Problem)}, err
}

func (c *console) submitForm(v *visit, data *publishData) (none api.Published, err error) {
	content, err := data.content(v)
	switch {
	case err != nil:
		return none, err
	case data.isArchive:
		return c.Registry.PublishArchive(v.Context(), v.Caller, content, data.PublishOptions)
	case len(content) == 0:
		return none, api.Problemf(api.CodeMalformed, "there is nothing to publish: paste a manifest, or select “Or this file” and choose one")
	case !data.isPage:
		return c.Registry.Publish(v.Context(), v.Caller, content, data.PublishOptions)
	}
	files, err := bundle.New("", []bundle.File{{Path: "SKILL.md", Data: content}})
	if err != nil {
		return none, err
	}
	return c.Registry.PublishPackage(v.Context(), v.Caller, files, data.PublishOptions)
}

// content returns the chosen file's exact bytes, or the typed text. A file never replaces the text in the form.
func (d *publishData) content(v *visit) ([]byte, error) {
	file, header, absent := v.FormFile("file") // the form has been read, so this cannot fail otherwise
	if absent == nil {
		defer file.Close()
	}
	switch {
	case absent != nil && d.FromFile:
		return nil, api.Problemf(api.CodeMalformed, "no file is chosen: choose it, or select “This text”")
	case absent != nil || v.posted("from") == "text":
		d.text, d.isPage = d.Source, d.SkillMD
		return []byte(d.Source), nil
	}
	content, err := io.ReadAll(file)
	d.FromFile, d.File, d.isArchive = true, header.Filename, bundle.IsArchive(content)
	d.isPage = strings.EqualFold(path.Ext(d.File), ".md")
	if !d.isArchive && len(content) <= manifest.MaxBytes {
		text, _ := jsonyaml.Text(content) // the registry says what is wrong with it
		d.text = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return content, err
}

func (d *publishData) withLines(faults []api.Fault) []placedFault {
	return placeFaults(faults, d.text, !d.isPage && len(d.text) <= manifest.MaxBytes)
}

// Detail is the refusal's, in the page's own terms.
func (d *publishData) Detail() string { return inPageTerms.Replace(d.Problem.Detail) }

// Rejects reports whether a fault is about one of the form's own fields.
func (d *publishData) Rejects(field string) bool {
	for _, fault := range d.Faults {
		if fault.Pointer == "/"+field && fault.At.Number == 0 {
			return true
		}
	}
	return false
}
