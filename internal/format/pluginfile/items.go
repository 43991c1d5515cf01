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
	// name is what it is called unless it says so itself.
	name string
}

// items takes a list, one value in place of a list, or objects under their names.
func (p *Plugin) items(at Place, list jsonyaml.Value) (items []item) {
	if !isNamedList(list) && !list.IsArray() && !list.IsNull() {
		return []item{{Place: at, value: list}}
	}
	for name, value := range list.Members() {
		items = append(items, item{at.in(cmp.Or(name, strconv.Itoa(len(items)))), value, name})
	}
	if list.IsArray() {
		for i, value := range list.Items() {
			items = append(items, item{Place: at.in(strconv.Itoa(i)), value: value})
		}
	}
	if len(items) > maxItems {
		p.refuse(at, "too_many", "a list may have %d items: split the plugin in two", maxItems)
		return items[:maxItems]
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

// declared returns what plugin.yaml lists of a kind, under provides or beside it.
func (p *Plugin) declared(kind string) (items []item, said bool) {
	inside, beside := p.root.Get("provides", kind), p.root.Get(kind)
	return append(p.items(p.At("/provides/"+kind), inside), p.items(p.At("/"+kind), beside)...), !inside.IsNull() || !beside.IsNull()
}

// children lists the paths of the files and folders that a folder holds itself.
func (p *Plugin) children(folder string) (paths []string) {
	for _, file := range p.files.Files {
		if rest, inside := strings.CutPrefix(file.Path, folder+"/"); inside {
			child, _, _ := strings.Cut(rest, "/")
			paths = append(paths, folder+"/"+child)
		}
	}
	return slices.Compact(paths)
}

// find returns the path that a name in provides stands for, among those in its
// kind's folder or else from the root. usable lists a folder's candidates.
func (p *Plugin) find(named item, folder string, usable func(folder string) []string) string {
	written := clean(text(named.value))
	for _, wanted := range []string{path.Join(folder, written), written} {
		candidates := usable(path.Dir(wanted))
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
	for _, candidate := range usable(folder) {
		names = append(names, stem(candidate))
	}
	fix := "add it, or take it off the list"
	if nearest := jsonyaml.Nearest(stem(written), names); nearest != "" {
		fix = "did you mean " + strconv.Quote(nearest) + "?"
	}
	p.refuse(named.Place, "not_found", "%.200q is declared, but %s/ has no such %s: %s", written, folder, strings.TrimSuffix(folder, "s"), fix)
	return ""
}

// within lists a folder's children, or the root's for ".".
func (p *Plugin) within(folder string) (paths []string) {
	if folder != "." {
		return p.children(folder)
	}
	for _, file := range p.files.Files {
		if child, _, _ := strings.Cut(file.Path, "/"); child != p.File {
			paths = append(paths, child)
		}
	}
	return slices.Compact(paths)
}

// bind fills a hook or a job, and reports whether all of it fits.
func (p *Plugin) bind(from item, into any) bool {
	wrong, unknown := jsonyaml.Bind([]byte(from.value), into)
	p.Faults = append(p.Faults, from.Locate(append(wrong, unknown...)...)...)
	return len(wrong) == 0
}

// admit checks the name of one more skill, hook or job, and adds it to those taken.
func (p *Plugin) admit(at Place, kind, name string, taken map[string]bool) bool {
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

// qualify takes a bare name to be in the plugin's own namespace.
func (p *Plugin) qualify(name string) string {
	if name == "" || strings.Contains(name, "/") {
		return name
	}
	return p.ID.Namespace + "/" + name
}

func clean(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
