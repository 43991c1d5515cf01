package pluginfile

import (
	"cmp"
	"path"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
)

// events are the names that make a script a hook without a YAML description.
var events = []string{
	api.EventTaskStart, api.EventBeforeCall, api.EventAfterCall, api.EventError, api.EventTaskEnd, api.EventApprovalRequested,
	api.EventMessage, api.EventBeforeModel, api.EventAfterModel, api.EventPublished, api.EventStateChanged, api.EventRolloutEnded,
}

// Hook is a hook that a plugin provides. Its name lacks the plugin's prefix, its entry
// is relative to the plugin's root, and its skill includes a namespace.
type Hook struct {
	Place
	Spec api.Hook
}

func (p *Plugin) readHooks() {
	declared, explicit := p.declared("hooks")
	taken, used := map[string]bool{}, map[string]bool{}
	var paths []string
	for _, listed := range declared {
		if listed.value.IsObject() {
			p.readHook(listed, taken)
		} else if cleanPath(scalarText(listed.value)) == "hooks" {
			explicit = false
		} else if found := p.find(listed, "hooks", p.hooksIn); found != "" {
			paths = append(paths, found)
		}
	}
	read := func(found string) {
		if !used[found] {
			used[found] = true
			p.readHookFile(found, taken)
		}
	}
	for _, found := range paths {
		read(found)
	}
	for _, found := range p.hooksIn("hooks") {
		isEntry := slices.ContainsFunc(p.Hooks, func(hook Hook) bool { return hook.Spec.Action.Entry == found })
		if used[found] || isEntry || !p.describesHooks(found) {
			continue
		}
		if !explicit {
			read(found)
		} else {
			p.warn(Place{File: found}, "not_declared", "%s was left out, since provides does not list it: add it to provides", found)
		}
	}
}

// describesHooks is false for a script that is only another hook's entry, or is imported by one.
func (p *Plugin) describesHooks(file string) bool {
	return isData(file) || slices.Contains(events, skill.Fold(stem(file))) || len(p.decorators(file)) > 0
}

// hooksIn lists a folder's files, with those that describe hooks before the scripts.
func (p *Plugin) hooksIn(folder string) []string {
	var described, scripts []string
	for _, child := range p.children(folder) {
		if p.files.File(child) == nil || path.Ext(child) == ".md" {
			continue
		}
		if isData(child) {
			described = append(described, child)
		} else {
			scripts = append(scripts, child)
		}
	}
	return append(described, scripts...)
}

func (p *Plugin) readHookFile(found string, taken map[string]bool) {
	at, name := Place{File: found}, stem(found)
	if isData(found) {
		for _, listed := range p.items(at, p.parse(p.files.File(found))) {
			listed.name = cmp.Or(listed.name, name)
			p.readHook(listed, taken)
		}
	} else if decorators := p.decorators(found); len(decorators) > 0 {
		p.addFunctions(found, decorators, taken)
	} else if event := skill.Fold(name); slices.Contains(events, event) {
		p.addHook(Hook{at, api.Hook{Name: event, Event: event, Action: api.Action{Type: api.ActionScript, Entry: found}}}, taken)
	} else {
		p.refuse(at, "no_event",
			"the script %s has no event: name it after an event, such as %s%s, use @agent.hook, or describe it in %s.yaml",
			found, api.EventTaskEnd, path.Ext(found), name)
	}
}

func (p *Plugin) readHook(from item, taken map[string]bool) {
	hook := Hook{Place: from.Place}
	if !p.bind(from, &hook.Spec) {
		return
	}
	hook.Spec.Name = cmp.Or(hook.Spec.Name, from.name)
	if named := skill.Fold(hook.Spec.Name); hook.Spec.Event == "" && slices.Contains(events, named) {
		hook.Spec.Event = named
	}
	hook.Spec.Name = cmp.Or(hook.Spec.Name, hook.Spec.Event)
	action := &hook.Spec.Action
	if action.Skill = p.qualify(action.Skill); action.Entry != "" {
		action.Entry = p.findEntry(from.Place, action.Entry)
	}
	p.addHook(hook, taken)
}

// findEntry looks beside the hook's own file, then from the root, then in hooks/.
func (p *Plugin) findEntry(at Place, entry string) string {
	for _, folder := range []string{path.Dir(at.File), ".", "hooks"} {
		if found := path.Join(folder, cleanPath(entry)); p.files.File(found) != nil {
			return found
		}
	}
	p.refuse(at.in("action/entry"), "entry_not_found",
		"the entry %.200q is not a file of the plugin: add it, or write its path from the plugin's root", entry)
	return entry
}

func (p *Plugin) addHook(hook Hook, taken map[string]bool) {
	hook.Spec.Plugin, hook.Spec.Secret, hook.Spec.LastFailure = p.ID.String()+"@"+p.Version, "", nil
	_, faults := hookrule.Compile(hook.Spec)
	p.Faults = append(p.Faults, hook.Locate(faults...)...)
	if p.claimName(hook.Place, "hook", hook.Spec.Name, taken) {
		p.Hooks = append(p.Hooks, hook)
	}
}
