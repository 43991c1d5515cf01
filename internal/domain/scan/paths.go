package scan

import (
	"bytes"
	"slices"
	"strings"

	"skillshub/api"
)

var foreignPath = rule{"foreign-path",
	"This path leads into another skill's folder, which may be missing or installed elsewhere. " +
		"Declare that skill as a dependency and refer to it by name, or copy the file into this package."}

// findForeignPaths reports paths into the folder of a skill other than own.
func findForeignPaths(s *source, own string) {
	depth := strings.Count(s.path, "/")
	for at := 0; len(s.notices) < maxLines; {
		n := bytes.IndexByte(s.text[at:], '.')
		if n < 0 {
			return
		}
		at += n
		if at > 0 && isName(s.text[at-1]) {
			at++
			continue
		}
		end := at
		for end < len(s.text) && (isName(s.text[end]) || isSlash(rune(s.text[end]))) {
			end++
		}
		if path := s.text[at:min(end, at+256)]; bytes.ContainsFunc(path, isSlash) {
			parts := strings.FieldsFunc(strings.TrimRight(string(path), "."), isSlash)
			folder := isSlash(rune(path[len(path)-1]))
			if intoAgentFolder(parts, own) || intoSibling(parts, own, depth, folder) {
				s.report(foreignPath, api.SeverityNotice, at)
			}
		}
		at = end
	}
}

func isSlash(r rune) bool { return r == '/' || r == '\\' }

// intoAgentFolder matches .claude/skills/OTHER and .config/opencode/skills/OTHER.
// Some agents file skills by category, so the skill's own name may come second.
func intoAgentFolder(parts []string, own string) bool {
	i := slices.Index(parts, "skills")
	if i < 1 || i+1 == len(parts) {
		return false
	}
	hidden := slices.ContainsFunc(parts[max(i-2, 0):i], func(part string) bool { return part[0] == '.' && strings.Trim(part, ".") != "" })
	return hidden && isOther(parts[i+1], own) && (i+2 == len(parts) || !strings.EqualFold(parts[i+2], own))
}

// intoSibling matches a path that climbs just out of the package. Sample code
// is full of ../lib/x, so the rest must look like a skill's name or content.
func intoSibling(parts []string, own string, depth int, endsInSlash bool) bool {
	if len(parts) > 0 && parts[0] == "." {
		parts = parts[1:]
	}
	ups := slices.IndexFunc(parts, func(part string) bool { return part != ".." })
	if ups != depth+1 || !isOther(parts[ups], own) {
		return false
	}
	if ups+1 == len(parts) {
		return endsInSlash && strings.Contains(parts[ups], "-")
	}
	return strings.Contains(parts[ups], "-") || slices.Contains([]string{"SKILL.md", "USAGE.md", "scripts", "references"}, parts[ups+1])
}

// isOther reports whether a part of a path names a skill, and not this one, a file or a placeholder.
func isOther(part, own string) bool {
	part = strings.ToLower(part)
	return !strings.EqualFold(part, own) && !strings.Contains(part, ".") &&
		!strings.HasPrefix(part, "my-") && !strings.HasPrefix(part, "your-") && part != "skill-name"
}
