package mcp

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/downloads"
)

const (
	skillsExtension = "io.modelcontextprotocol/skills"
	// The extension does not require hosts to accept a larger skill.
	maxSkillFiles = 512
	maxSkillBytes = 16 << 20
)

type skillsParams struct {
	mcp.ParamsBase
	Cursor string `json:"cursor"`
	URI    string `json:"uri"`
}

type skillsResult struct {
	mcp.ResultBase
	mcp.Cacheable
	ResultType string       `json:"resultType"`
	Skills     []skillEntry `json:"skills,omitzero"`
	NextCursor string       `json:"nextCursor,omitempty"`
	Skill      *skillEntry  `json:"skill,omitempty"`
}

func newSkillsResult() *skillsResult {
	return &skillsResult{Cacheable: uncached, ResultType: "complete"}
}

type skillEntry struct {
	URI         string          `json:"uri"`
	Frontmatter json.RawMessage `json:"frontmatter"`
	Resources   []skillResource `json:"resources"`
}

type skillResource struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
	Size   int64  `json:"size"`
}

func (s *server) addSkills(protocol *mcp.Server) {
	if err := errors.Join(
		mcp.AddReceivingCustomMethod(protocol, "skills/list", s.listSkills),
		mcp.AddReceivingCustomMethod(protocol, "skills/get", s.getSkillEntry),
	); err != nil {
		panic(err) // only if a later SDK defines these methods itself
	}
}

func (s *server) listSkills(ctx context.Context, _ *mcp.ServerSession, params *skillsParams) (*skillsResult, error) {
	if params == nil {
		params = &skillsParams{}
	}
	items, next, err := s.packages(ctx, params.Cursor)
	result := newSkillsResult()
	result.Skills, result.NextCursor = []skillEntry{}, next
	for _, item := range items {
		if withinExtensionLimits(item) {
			result.Skills = append(result.Skills, entryOf(packageURIOf(item), item))
		}
	}
	return result, err
}

func (s *server) getSkillEntry(ctx context.Context, _ *mcp.ServerSession, params *skillsParams) (*skillsResult, error) {
	if params == nil || params.URI == "" {
		return nil, badArgument("uri", "required", "uri is missing: give that of a SKILL.md, from skills/list")
	}
	item, at, file, err := s.locate(ctx, params.URI)
	switch {
	case err != nil:
		return nil, err
	case file.Path != skillMD:
		return nil, badArgument("uri", "not_a_skill", "%.200q is one of a skill's files: give %q", params.URI, at.uri(skillMD))
	case !withinExtensionLimits(item):
		return nil, api.Problemf(api.CodeTooLarge,
			"%s is over the extension's limit of %d files or %d MiB: use the tool get_skill, or install it",
			item.ID, maxSkillFiles, maxSkillBytes>>20)
	}
	result := newSkillsResult()
	result.Skill = new(entryOf(at, item))
	return result, nil
}

// packages returns one page of the packages that the caller may see, ordered by name.
func (s *server) packages(ctx context.Context, cursor string) (items []*downloads.Item, next string, err error) {
	window, err := page.Request{Cursor: cursor}.Open("packages")
	if err != nil {
		return nil, "", err
	}
	caller, taken := callerOf(ctx), 0
	entries := s.Catalog.Entries(func(entry *catalog.Entry) bool {
		// Filter before paging, or the cursor could reveal a hidden skill's name.
		wanted := taken <= window.Limit && entry.Kind.Packaged() && entry.Current != nil && entry.State != api.StateRetired &&
			entry.VisibleTo(caller) && entry.Key() > window.After
		if wanted {
			taken++
		}
		return wanted
	})
	cut := page.Fill(window, func(yield func(string, *catalog.Entry) bool) {
		for _, entry := range entries {
			if !yield(entry.Key(), entry) {
				return
			}
		}
	})
	if cut.NextCursor != nil {
		next = *cut.NextCursor
	}
	items, err = s.Downloads.Items(ctx, caller, cut.Items)
	return items, next, err
}

func withinExtensionLimits(item *downloads.Item) bool {
	var size int64
	for _, file := range item.Export.Files {
		size += file.Size
	}
	return len(item.Export.Files) <= maxSkillFiles && size <= maxSkillBytes
}

func entryOf(at packageURI, item *downloads.Item) skillEntry {
	entry := skillEntry{URI: at.uri(skillMD), Frontmatter: item.Export.Frontmatter}
	for _, file := range item.Export.Files {
		entry.Resources = append(entry.Resources, skillResource{at.uri(file.Path), "sha256:" + file.SHA256, file.Size})
	}
	return entry
}
