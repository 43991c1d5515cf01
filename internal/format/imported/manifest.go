package imported

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
)

// The manifest's limits on text, in characters.
const (
	maxTitle       = 256
	maxDescription = 4096
	maxUsage       = 65536
	maxTag         = 64
	maxTags        = 50
)

// Definition is a tool's checked manifest, whatever version it is given.
type Definition struct {
	*manifest.Manifest
	// Notes say how it differs from what the source listed.
	Notes []string
}

// Define makes a tool's manifest, as version 1.0.0. tool.Spec must have its Namespace and Name. overrides is
// an object of manifest fields, or nil. The error says why the tool cannot be a skill.
func Define(tool Tool, overrides json.RawMessage) (*Definition, error) {
	spec := &tool.Spec
	spec.Version = "1.0.0"
	fitText(spec)
	if len(spec.InputSchema) == 0 {
		spec.InputSchema = json.RawMessage(`{"type":"object"}`)
	}
	// Compiling is most of an import's work, and nearly all schemas fit as they are.
	if len(spec.InputSchema) <= maxInputBytes && len(spec.OutputSchema) <= maxOutputBytes {
		if m, err := parse(tool, overrides); err == nil {
			return &Definition{m, tool.Warnings}, nil
		}
	}
	var notes []string
	spec.InputSchema, spec.OutputSchema, notes = fitSchemas(spec.InputSchema, spec.OutputSchema)
	m, err := parse(tool, overrides)
	if err != nil {
		return nil, err
	}
	return &Definition{m, slices.Concat(tool.Warnings, notes)}, nil
}

func parse(tool Tool, overrides json.RawMessage) (*manifest.Manifest, error) {
	document, err := json.Marshal(struct {
		api.Manifest
		Upstream api.Upstream `json:"upstream"`
	}{api.Manifest{Skill: tool.Spec}, tool.Upstream})
	if err != nil {
		return nil, fmt.Errorf("its schema is not JSON: %w", err)
	}
	whole := jsonyaml.ValueOf(document)
	for field, value := range jsonyaml.ValueOf(overrides).Members() {
		whole = whole.With("skill", whole.Get("skill").With(field, value))
	}
	m, err := manifest.Parse([]byte(whole))
	if err != nil {
		if problem, ok := errors.AsType[*api.Problem](err); ok && len(problem.Errors) > 0 {
			return nil, fmt.Errorf("%s: %s", strings.TrimPrefix(problem.Errors[0].Pointer, "/skill/"), problem.Errors[0].Message)
		}
		return nil, err
	}
	m.Upstream = tool.Upstream
	return m, nil
}

// As returns the manifest with another version.
func (d *Definition) As(version string) *manifest.Manifest {
	whole := jsonyaml.ValueOf(d.JSON)
	versioned := *d.Manifest
	versioned.Version = version
	versioned.JSON = []byte(whole.With("skill", whole.Get("skill").With("version", jsonyaml.Quote(version))))
	versioned.Digest = bundle.Digest(versioned.JSON)
	return &versioned
}

// fitText cuts texts to the manifest's limits. A long description is kept whole as the usage.
func fitText(spec *api.Spec) {
	if utf8.RuneCountInString(spec.Description) > maxDescription {
		spec.Usage = cut(spec.Description, maxUsage)
	}
	spec.Title, spec.Description = cut(spec.Title, maxTitle), cut(spec.Description, maxDescription)
	var tags []string
	for _, tag := range spec.Tags {
		if tag = cut(tag, maxTag); tag != "" && len(tags) < maxTags && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	spec.Tags = tags
}

// cut also drops NUL, which PostgreSQL cannot store.
func cut(text string, limit int) string {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\x00", ""))
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}
