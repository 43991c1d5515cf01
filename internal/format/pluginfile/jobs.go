package pluginfile

import (
	"cmp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

// Job is a schedule that a plugin provides, under its short name. Its skill has a namespace.
type Job struct {
	Place
	Spec api.Schedule
}

func (p *Plugin) readJobs() {
	declared, _ := p.declared("jobs")
	var files []*bundle.File
	var names []item
	taken := map[string]bool{}
	for _, listed := range declared {
		written := clean(text(listed.value))
		if listed.value.IsObject() {
			p.readJob(listed, taken)
		} else if file := cmp.Or(p.data("jobs/"+written), p.data(written)); file == nil || file.Path == p.File {
			names = append(names, listed)
		} else if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	for _, file := range files {
		for _, listed := range p.jobsIn(file) {
			p.readJob(listed, taken)
		}
	}

	faults := len(p.Faults)
	if file := p.data("jobs"); file != nil && !slices.Contains(files, file) {
		for _, listed := range p.jobsIn(file) {
			name := cmp.Or(text(listed.value.Get("name")), listed.name)
			// A list of names picks among the file's jobs.
			if len(names) == 0 || slices.ContainsFunc(names, func(named item) bool { return skill.Fold(text(named.value)) == skill.Fold(name) }) {
				p.readJob(listed, taken)
			} else {
				p.warn(listed.Place, "not_declared", "the job %.70q was left out, since provides does not list it: add it there", name)
			}
		}
	}
	if len(p.Faults) > faults {
		return // a name may be that of a job which could not be read
	}
	for _, named := range names {
		if !taken[skill.Fold(text(named.value))] {
			p.refuse(named.Place, "not_found", "%.200q is declared, but is neither a file nor a job in jobs.yaml: add it, or take it off the list", text(named.value))
		}
	}
}

// jobsIn takes a file's jobs from its top, or from under "jobs".
func (p *Plugin) jobsIn(file *bundle.File) []item {
	at, root := Place{File: file.Path}, p.parse(file)
	if list := root.Get("jobs"); list.Exists() {
		return p.items(at.in("jobs"), list)
	}
	return p.items(at, root)
}

func (p *Plugin) readJob(from item, taken map[string]bool) {
	var written struct {
		api.Schedule
		Task string `json:"task"`
	}
	if !p.bind(from, &written) {
		return
	}
	job := api.Schedule{
		Name: cmp.Or(written.Name, from.name), Cron: written.Cron, Timezone: written.Timezone, Params: written.Params, Context: written.Context,
		Coalesce: written.Coalesce, MisfireGraceTime: written.MisfireGraceTime, MaxInstances: written.MaxInstances, Retries: written.Retries, Notify: written.Notify,
	}
	if (written.Task == "") == (written.Skill == "") {
		p.refuse(from.in("task"), "required", `a job calls one skill: give either "task: SKILL" or "skill: SKILL"`)
	}
	target, action := splitTask(cmp.Or(written.Task, written.Skill))
	if job.Skill = p.qualify(target); action != "" {
		if job.Context == nil {
			job.Context = map[string]any{}
		}
		job.Context["action"] = action
	}
	if p.admit(from.Place, "job", job.Name, taken) && job.Skill != "" {
		p.Jobs = append(p.Jobs, Job{from.Place, job})
	}
}

// splitTask cuts "skill.action". A namespace and a range may hold dots, and a skill's name cannot.
func splitTask(task string) (target, action string) {
	id, versions, ranged := strings.Cut(task, "@")
	start := strings.LastIndexByte(id, '/') + 1
	name, action, _ := strings.Cut(id[start:], ".")
	if target = id[:start] + name; ranged {
		target += "@" + versions
	}
	return target, action
}
