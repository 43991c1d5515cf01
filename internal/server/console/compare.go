package console

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

// Past these limits a change is listed without its diff.
const maxDiffFiles, maxDiffLines, maxDiffBytes = 40, 3000, 1 << 20

type compareData struct {
	skillHead
	From          string
	Params        []paramChange
	Fields, Files []textChange
	// lines and bytes count what is shown so far.
	lines, bytes int
}

// paramChange has no Before for a new parameter, and no After for one that is gone.
type paramChange struct{ Side, Path, Before, After string }

type textChange struct {
	Name, Verb, Note string
	Lines            []diffLine
}

// diffLine is of the kind "added", "removed", "same" or "gap".
type diffLine struct{ Kind, Text string }

func (c *console) comparePage(v *visit) (view, error) {
	newer, err := c.openSkill(v, v.field("to"))
	if err != nil {
		return view{}, err
	}
	if newer.Shown == nil || v.field("from") == "" {
		return redirect(newer.URL() + "/versions"), nil
	}
	older, err := c.openSkill(v, v.field("from"))
	if err != nil {
		return view{}, err
	}
	data := &compareData{skillHead: newer, From: older.Shown.Version}
	data.compareParams("input", older.Spec.InputSchema, newer.Spec.InputSchema)
	data.compareParams("output", older.Spec.OutputSchema, newer.Spec.OutputSchema)
	before, after := manifestFields(older), manifestFields(newer)
	for _, name := range changedKeys(before, after) {
		data.Fields = append(data.Fields, textChange{Name: name, Verb: changeVerb(before[name] != "", after[name] != "")})
		data.diff(&data.Fields[len(data.Fields)-1], before[name], after[name])
	}
	err = c.compareFiles(v, data, older)
	return view{template: "skill-compare", Title: "Changes in " + newer.ID.String(), Data: data}, err
}

// Backwards reports whether the comparison goes from a higher version to a lower one.
func (d *compareData) Backwards() bool {
	from, fromErr := skill.ParseVersion(d.From)
	to, toErr := skill.ParseVersion(d.Shown.Version)
	return fromErr == nil && toErr == nil && from.GreaterThan(to)
}

func (d *compareData) compareParams(side string, older, newer json.RawMessage) {
	summaries := func(schema json.RawMessage) map[string]string {
		byPath := map[string]string{}
		for _, row := range schemaRows(schema) {
			parts := []string{row.Type}
			if row.Required {
				parts = append(parts, "required")
			}
			if row.Deprecated {
				parts = append(parts, "deprecated")
			}
			summary := escapeJSON(strings.Join(append(parts, row.Rules...), "; "), isVisible)
			byPath[row.Path] = strings.TrimPrefix(byPath[row.Path]+" | "+summary, " | ")
		}
		return byPath
	}
	before, after := summaries(older), summaries(newer)
	for _, path := range changedKeys(before, after) {
		d.Params = append(d.Params, paramChange{side, path, before[path], after[path]})
	}
}

// manifestFields returns each field as text. It omits a package's usage, which shows in the diff of its
// files.
func manifestFields(head skillHead) map[string]string {
	fields := map[string]string{}
	for name, value := range jsonyaml.ValueOf(head.Shown.Manifest).Get("skill").Members() {
		if fields[name] = value.Str(); !value.IsString() {
			fields[name] = prettyValue(value) + "\n"
		}
	}
	fields["dependencies"] = strings.Join(head.Shown.Dependencies, "\n") // those that the caller may see
	if head.Skill.Kind.Traits().Direct {
		fields["endpoint"] = head.Shown.Endpoint // an override or a move leaves the manifest as it was
	}
	if delete(fields, "version"); head.Skill.Kind.Packaged() {
		delete(fields, "usage")
	}
	return fields
}

func (c *console) compareFiles(v *visit, data *compareData, older skillHead) error {
	byPath := func(head skillHead) map[string]api.File {
		files := map[string]api.File{}
		for _, file := range head.Shown.Files {
			files[file.Path] = file
		}
		return files
	}
	before, after := byPath(older), byPath(data.skillHead)
	for i, name := range changedKeys(before, after) {
		was, is := before[name], after[name]
		change := textChange{Name: name, Verb: changeVerb(was.Path != "", is.Path != "")}
		if was.Path != "" && is.Path != "" && was.Executable != is.Executable {
			change.Verb = "run bit changed"
		}
		var texts [2]string
		if i >= maxDiffFiles || data.full() {
			change.Note = tooManyChanges
		}
		for side, file := range []api.File{was, is} {
			if file.Path != "" && change.Note == "" {
				var err error
				if texts[side], change.Note, err = c.readText(v, file); err != nil {
					return err
				}
			}
		}
		if change.Note == "" {
			data.diff(&change, texts[0], texts[1])
		}
		data.Files = append(data.Files, change)
	}
	return nil
}

const tooManyChanges = "There is too much to show here. Install both versions to see the rest."

func (d *compareData) full() bool { return d.lines > maxDiffLines || d.bytes > maxDiffBytes }

func (d *compareData) diff(change *textChange, before, after string) {
	// Edits that were just computed from this text always apply to it.
	unified, _ := udiff.ToUnifiedDiff("", "", endLine(before), udiff.Lines(endLine(before), endLine(after)), udiff.DefaultContextLines)
	kinds := map[udiff.OpKind]string{udiff.Insert: "added", udiff.Delete: "removed", udiff.Equal: "same"}
	for i, hunk := range unified.Hunks {
		if i > 0 {
			change.Lines = append(change.Lines, diffLine{Kind: "gap"})
		}
		for _, line := range hunk.Lines {
			if d.lines, d.bytes = d.lines+1, d.bytes+len(line.Content); d.full() {
				change.Note = tooManyChanges
				return
			}
			text := escapeJSON(strings.TrimSuffix(line.Content, "\n"), isVisible)
			change.Lines = append(change.Lines, diffLine{kinds[line.Kind], text})
		}
	}
	if before != after && change.Lines == nil {
		change.Note = "Only the line break at the end differs."
	}
}

func isVisible(c rune) bool {
	return c == '\t' || unicode.IsPrint(c) && !unicode.In(c, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func endLine(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

func changedKeys[V comparable](before, after map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return before[key] == after[key] })
}

func changeVerb(was, is bool) string {
	switch {
	case !was:
		return "added"
	case !is:
		return "removed"
	}
	return "changed"
}
