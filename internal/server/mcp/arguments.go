package mcp

import (
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// reference names a skill in any of the ways that a model might.
type reference struct {
	Skill     string `json:"skill"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Version   string `json:"version"`
}

// dependency puts the parts together. Either of skill and name may be a bare name
// or a whole "namespace/name@range", and what is given twice must agree.
func (r reference) dependency() (wanted skill.Dependency, err error) {
	namespace, name, version := skill.Fold(r.Namespace), "", r.Version
	for _, text := range []string{r.Skill, r.Name} {
		id, versions, _ := strings.Cut(strings.TrimSpace(text), "@")
		inNamespace, named, whole := strings.Cut(skill.Fold(id), "/")
		if !whole {
			inNamespace, named = "", inNamespace
		}
		for _, err := range []error{merge("namespace", &namespace, inNamespace), merge("name", &name, named), merge("version", &version, versions)} {
			if err != nil {
				return wanted, err
			}
		}
	}
	if namespace == "" || name == "" {
		return wanted, badArgument("skill", "required", `the skill is not fully named: give skill as "namespace/name", from a result of discover_skills`)
	}
	wanted.ID = skill.ID{Namespace: namespace, Name: name}
	if wanted.Range, err = skill.ParseRange(version); err != nil {
		return wanted, badArgument("version", "invalid_range", "%v", err)
	}
	return wanted, nil
}

// merge takes an argument that was given in another way.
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
