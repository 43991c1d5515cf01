package pluginfile

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

// item is one entry of a list.
type item struct {
	Place
	value jsonyaml.Value
	// name is the default, for an item that has no name field.
	name string
}

// items accepts a list, a single value, or a mapping from names to objects.
func (p *Plugin) items(at Place, list jsonyaml.Value) (items []item) {
	if !isNamedList(list) && !list.IsArray() && !list.IsNull() {
		return []item{{Place: at, value: list}}
	}
	for key, value := range list.Children() {
		if len(items) == maxItems {
			p.refuse(at, "too_many", "a list may have at most %d items: split the plugin in two", maxItems)
			break
		}
		next := item{Place: at.in(cmp.Or(key, strconv.Itoa(len(items)))), value: value}
		if list.IsObject() {
			next.name = key
		}
		items = append(items, next)
	}
	return items
}

// isNamedList reports whether a value holds only objects, each under its name.
func isNamedList(list jsonyaml.Value) bool {
	for name, value := range list.Members() {
		// A hook may be nothing but its action.
		if name == "action" || !value.IsObject() {
			return false
		}
	}
	return list.IsObject()
}

// declared returns the skills, hooks or jobs that plugin.yaml lists, under provides or at the top level.
func (p *Plugin) declared(kind string) (items []item, explicit bool) {
	inside, beside := p.root.Get("provides", kind), p.root.Get(kind)
	return append(p.items(p.At("/provides/"+kind), inside), p.items(p.At("/"+kind), beside)...), !inside.IsNull() || !beside.IsNull()
}

// children lists the files and folders directly inside a folder. For "." it leaves out plugin.yaml.
func (p *Plugin) children(folder string) (paths []string) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	for _, file := range p.files.Files {
		if rest, inside := strings.CutPrefix(file.Path, prefix); inside && file.Path != p.File {
			child, _, _ := strings.Cut(rest, "/")
			paths = append(paths, prefix+child)
		}
	}
	return slices.Compact(paths)
}

// find resolves a name in provides to a path, looking in folder and then in the
// plugin's root. usable lists a folder's candidates.
func (p *Plugin) find(named item, folder string, candidatesIn func(folder string) []string) string {
	written := cleanPath(scalarText(named.value))
	for _, wanted := range []string{path.Join(folder, written), written} {
		candidates := candidatesIn(path.Dir(wanted))
		if slices.Contains(candidates, wanted) {
			return wanted
		}
		for _, candidate := range candidates {
			if skill.Fold(stem(candidate)) == skill.Fold(stem(wanted)) {
				return candidate
			}
		}
	}
	var names []string
	for _, candidate := range candidatesIn(folder) {
		names = append(names, stem(candidate))
	}
	fix := "add it, or take it off the list"
	if nearest := jsonyaml.Nearest(stem(written), names); nearest != "" {
		fix = "did you mean " + strconv.Quote(nearest) + "?"
	}
	p.refuse(named.Place, "not_found",
		"%.200q is declared, but %s/ has no such %s: %s", written, folder, strings.TrimSuffix(folder, "s"), fix)
	return ""
}

// bind fills a hook or a job, and reports whether every value had the right type.
func (p *Plugin) bind(from item, into any) bool {
	wrong, unknown := jsonyaml.Bind([]byte(from.value), into)
	p.Faults = append(p.Faults, from.Locate(append(wrong, unknown...)...)...)
	return len(wrong) == 0
}

// claimName checks the name of a skill, hook or job, and adds it to taken.
func (p *Plugin) claimName(at Place, kind, name string, taken map[string]bool) bool {
	switch err := skill.CheckName(name); {
	case name == "":
		p.refuse(at.in("name"), "required", "the %s has no name: add one", kind)
	case err != nil:
		p.refuse(at.in("name"), "invalid_name", "%v", err)
	case taken[skill.Fold(name)]:
		p.refuse(at.in("name"), "duplicate", "two %ss are named %s: rename one", kind, name)
	case len(taken) == maxItems:
		p.refuse(at, "too_many", "a plugin may have %d %ss: split it in two", maxItems, kind)
	default:
		taken[skill.Fold(name)] = true
		return true
	}
	return false
}

// qualify adds the plugin's namespace to a name that has none.
func (p *Plugin) qualify(name string) string {
	if name == "" || strings.Contains(name, "/") {
		return name
	}
	return p.ID.Namespace + "/" + name
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
