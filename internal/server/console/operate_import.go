package console

import (
	"io"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

// importOutcome is what an import did or, in a preview, would do.
type importOutcome struct {
	Source  api.Source
	Changes changeList
}

// importForm has nothing to read: the page holds only what was posted.
func importForm(*visit) (any, error) { return struct{}{}, nil }

func (o operator) importSource(v *visit) (actionResult, error) {
	id, dryRun := skill.ID{Namespace: v.posted("namespace"), Name: v.posted("name")}, v.posted("do") == "preview"
	settings, err := v.postedSettings()
	if err != nil {
		return actionResult{}, err
	}
	if existing, err := o.Sources.Get(v.Context(), v.Caller, id); err == nil {
		if v.posted("replace") == "" {
			return actionResult{}, api.Problemf(api.CodeConflict,
				"there is already a source named %s: choose another name, or tick the box to replace its settings", id)
		}
		// The form has no fields for these.
		settings.Overrides, settings.TimeoutMS = existing.Overrides, existing.TimeoutMS
	} else if api.CodeOf(err) != api.CodeNotFound {
		return actionResult{}, err
	}
	synced, err := o.Sources.Put(v.Context(), v.Caller, id, settings, dryRun)
	if err != nil {
		return actionResult{}, err
	}
	outcome := importOutcome{synced.Source, listChanges(synced.Changes, synced.Source.LastSync.Counts)}
	outcome.Changes.DryRun = dryRun
	return actionResult{outcome: outcome}, nil
}

func (v *visit) postedSettings() (settings api.SourceSettings, err error) {
	settings = api.SourceSettings{
		Type: v.posted("type"), URL: v.posted("url"), BaseURL: v.posted("base_url"),
		Include: api.SplitList(v.posted("include")), Exclude: api.SplitList(v.posted("exclude")),
		Review: v.posted("review") != "", TrustAnnotations: v.posted("trust_annotations") != "",
	}
	if interval := v.posted("interval"); interval != "" {
		settings.Interval = new(api.Duration)
		if err := settings.Interval.UnmarshalText([]byte(interval)); err != nil {
			return settings, api.Refuse(api.CodeInvalidRequest, api.Faultf("/interval", "invalid_value", "%v", err))
		}
	}
	settings.Document, err = v.postedDocument()
	return settings, err
}

// postedDocument returns the pasted text or the uploaded file's, or "".
func (v *visit) postedDocument() (string, error) {
	var pasted string
	if v.posted("document") != "" {
		pasted = typedText(v, "document")
	}
	file, _, err := v.FormFile("file")
	if err != nil {
		return pasted, nil // the form has been read, so there is no file
	}
	defer file.Close()
	if pasted != "" {
		return "", api.Problemf(api.CodeInvalidRequest, "there is both a pasted document and a file: give only one")
	}
	content, err := io.ReadAll(file)
	if err != nil {
		return "", err
	}
	text, err := jsonyaml.Text(content)
	return string(text), err
}
