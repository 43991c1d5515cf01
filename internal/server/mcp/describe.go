package mcp

import (
	"cmp"
	"context"
	"path"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/downloads"
)

// maxText keeps one file from filling a model's whole context.
const maxText = 512 << 10

// packageResult is get_skill's result for a package.
type packageResult struct {
	api.Skill
	Text  string     `json:"text"`
	Files []fileLink `json:"files"`
}

type fileLink struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
	URI  string `json:"uri"`
}

// fileResult is get_skill's result for any file but SKILL.md. It omits the metadata, which the model
// already has.
type fileResult struct {
	fileLink
	Version string `json:"version"`
	Text    string `json:"text"`
}

func (s *server) getSkill(ctx context.Context, c *call) (any, error) {
	var arguments struct {
		reference
		File string `json:"file"`
	}
	if err := c.decode(&arguments); err != nil {
		return nil, err
	}
	wanted, err := s.dependency(c.Caller, arguments.reference)
	if err != nil {
		return nil, err
	}
	described, err := s.describe(ctx, c, wanted)
	if err != nil || !described.Kind.Packaged() && arguments.File == "" {
		return described, err
	}

	item, err := s.Downloads.Item(ctx, c.Caller, wanted.ID, described.Version)
	if err != nil {
		return nil, err
	}
	base := packageURIOf(item)
	if wanted.Range.String() != "" {
		base.version = described.Version
	}
	file, text, err := s.readText(ctx, item, path.Clean(cmp.Or(arguments.File, skillMD)))
	if err != nil {
		return nil, err
	}
	if file.Path != skillMD {
		return fileResult{base.link(file), described.Version, text}, nil
	}
	answer := packageResult{Skill: described, Text: text}
	for _, file := range item.Export.Files {
		answer.Files = append(answer.Files, base.link(file))
	}
	// A package's usage duplicates its SKILL.md.
	whole := jsonyaml.ValueOf(described.Manifest)
	answer.Manifest = []byte(whole.With("skill", whole.Get("skill").Without("usage")))
	return answer, nil
}

// describe returns a skill at the version that a range picks.
func (s *server) describe(ctx context.Context, c *call, wanted skill.Dependency) (api.Skill, error) {
	entry, release, err := s.Catalog.Select(c.Caller, wanted.ID, wanted.Range)
	if err != nil {
		return api.Skill{}, err
	}
	described := s.Browse.Describe(c.Caller, entry)
	if release == entry.Current {
		return described, nil
	}
	other, err := s.Browse.Version(ctx, c.Caller, wanted.ID, release.Version.String())
	described.Version, described.Digest, described.Endpoint = other.Version, other.Digest, other.Endpoint
	described.Level, described.Signature, described.Manifest = other.Level, other.Signature, other.Manifest
	described.Title = jsonyaml.ValueOf(other.Manifest).Get("skill", "title").Str()
	described.Description = jsonyaml.ValueOf(other.Manifest).Get("skill", "description").Str()
	return described, err
}

func (s *server) readText(ctx context.Context, item *downloads.Item, name string) (api.File, string, error) {
	file, found := exportedFile(item, name)
	if !found {
		return file, "", api.Problemf(api.CodeNotFound, "%s has no file %.200q: give a path from files, which get_skill lists",
			item.ID, name)
	}
	if file.Size > maxText && file.Path != skillMD {
		return file, "", api.Problemf(api.CodeTooLarge,
			"%q has %d KiB, over this tool's limit of %d: read its uri as a resource, or install the skill",
			name, file.Size>>10, maxText>>10)
	}
	data, err := s.read(ctx, item, file)
	if err == nil && !isText(data) {
		err = badArgument("file", "not_text", "%q is not UTF-8 text: read its uri as a resource, or install the skill", name)
	}
	return file, string(data), err
}
