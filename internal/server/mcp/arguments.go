package mcp

import (
	"cmp"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// reference holds the arguments by which a model may name a skill.
type reference struct {
	Skill     string `json:"skill"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Version   string `json:"version"`
}

// dependency also takes a tool name in place of "namespace/name".
func (s *server) dependency(caller access.Caller, r reference) (skill.Dependency, error) {
	for _, text := range []*string{&r.Skill, &r.Name} {
		name, _, _ := strings.Cut(strings.TrimSpace(*text), "@")
		if r.Namespace == "" && strings.Contains(name, "__") && !strings.Contains(name, "/") {
			entry, err := s.Catalog.FindTool(caller, name)
			if err != nil {
				return skill.Dependency{}, err
			}
			*text = strings.Replace(*text, name, entry.String(), 1)
		}
	}
	return r.dependency()
}

// dependency combines the arguments. Both skill and name may be a bare name or a full
// "namespace/name@range". Parts that are given twice must agree.
func (r reference) dependency() (wanted skill.Dependency, err error) {
	namespace, name, version := skill.Fold(r.Namespace), "", r.Version
	for _, text := range []string{r.Skill, r.Name} {
		id, versions, _ := strings.Cut(strings.TrimSpace(text), "@")
		inNamespace, named, whole := strings.Cut(skill.Fold(id), "/")
		if !whole {
			inNamespace, named = "", inNamespace
		}
		err := cmp.Or(merge("namespace", &namespace, inNamespace), merge("name", &name, named), merge("version", &version, versions))
		if err != nil {
			return wanted, err
		}
	}
	if namespace == "" || name == "" {
		return wanted, badArgument("skill", "required",
			`the skill is not fully named: give skill as "namespace/name", from a result of discover_skills`)
	}
	wanted.ID = skill.ID{Namespace: namespace, Name: name}
	if wanted.Range, err = skill.ParseRange(version); err != nil {
		return wanted, badArgument("version", "invalid_range", "%v", err)
	}
	return wanted, nil
}

// merge fills an argument from its alias, and fails if the two disagree.
func merge(argument string, into *string, other string) error {
	switch {
	case *into == "":
		*into = other
	case other != "" && other != *into:
		return badArgument(argument, "conflict", "%s is given as both %.70q and %.70q: give it once", argument, *into, other)
	}
	return nil
}

func badArgument(argument, code, format string, args ...any) error {
	return api.Refuse(api.CodeInvalidRequest, api.Faultf("/"+argument, code, format, args...))
}
