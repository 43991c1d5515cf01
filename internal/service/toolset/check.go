package toolset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

const (
	maxToolsets    = 200
	maxItems       = 1000
	maxPatterns    = 100
	maxDescription = 1024
)

// check lists the faults in a toolset. It also rewrites each item in the hub's own spelling, and drops repeats.
func (s *Service) check(caller access.Caller, id skill.ID, settings *api.ToolsetSettings) (faults []api.Fault) {
	add := func(pointer, code, format string, args ...any) {
		faults = append(faults, api.Faultf(pointer, code, format, args...))
	}
	if err := cmp.Or(skill.CheckNamespace(id.Namespace), skill.CheckName(id.Name)); err != nil {
		add("/name", "invalid_name", "%v", err)
	}
	if length := utf8.RuneCountInString(settings.Description); length > maxDescription {
		add("/description", "too_long", "the description has %d characters: shorten it to %d", length, maxDescription)
	}
	if len(settings.Skills) == 0 || len(settings.Skills) > maxItems {
		add("/skills", "length", `there are %d skills: give 1 to %d, each "namespace/name" or a namespace pattern`, len(settings.Skills), maxItems)
		return faults
	}

	var items, saved api.List
	if old := s.Catalog.Toolset(id); old != nil {
		saved = old.Skills
	}
	earlier, patterns := map[string]string{}, 0
	for i, text := range settings.Skills {
		item, err := s.readItem(caller, saved, strings.TrimSpace(text))
		name, _, _ := strings.Cut(item, "@")
		switch pointer := fmt.Sprintf("/skills/%d", i); {
		case err != nil:
			add(pointer, "unknown_member", "%s", detailOf(err))
		case earlier[name] == "":
			items, earlier[name] = append(items, item), item
		case earlier[name] != item:
			add(pointer, "conflict", "the set has both %s and %s, and a skill is one tool: keep one", earlier[name], item)
		}
		if err == nil && !strings.Contains(item, "/") {
			patterns++
		}
	}
	if patterns > maxPatterns {
		add("/skills", "too_many", "there are %d namespace patterns: give at most %d", patterns, maxPatterns)
	}
	settings.Skills = items
	return faults
}

// readItem takes a skill, a tool name or a namespace pattern. Each must stand for something that the caller sees now.
// One that is already saved may have died, since its skill may return, and the rest of the set must stay open to change.
func (s *Service) readItem(caller access.Caller, saved []string, text string) (string, error) {
	text = s.Catalog.ExpandToolName(caller, text)
	if pattern := strings.ToLower(strings.TrimSuffix(text, "/*")); !strings.Contains(pattern, "/") {
		if pattern != access.Everywhere && !s.matchesNamespace(caller, pattern) {
			return "", fmt.Errorf(`%.140q is neither a skill nor a namespace of this hub: write "namespace/name", or a pattern such as "finance.*"`, text)
		}
		return pattern, nil
	}
	member, err := skill.ParseDependency(text)
	if err != nil {
		return "", err
	}
	entry, err := s.Catalog.Find(caller, member.ID)
	if err != nil {
		return "", err
	}
	item := skill.Dependency{ID: entry.ID, Range: member.Range}.String()
	if !slices.Contains(saved, item) {
		_, _, err = s.Catalog.Select(caller, member.ID, member.Range)
	}
	return item, err
}

func (s *Service) matchesNamespace(caller access.Caller, pattern string) bool {
	exact, prefix := access.Expand(pattern)
	if namespace := s.Catalog.Namespace(exact); namespace != nil && caller.Sees(namespace) {
		return true
	}
	return prefix != "" && slices.ContainsFunc(s.Catalog.NamespacesUnder(prefix), caller.Sees)
}

// detailOf leaves out a problem's code.
func detailOf(err error) string {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem.Detail
	}
	return err.Error()
}
