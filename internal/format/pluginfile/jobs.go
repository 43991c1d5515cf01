package pluginfile

import (
	"cmp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

// Job is a schedule that a plugin provides. Its name lacks the plugin's prefix, and its skill includes a namespace.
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
		written := cleanPath(scalarText(listed.value))
		if listed.value.IsObject() {
			p.readJob(listed, taken)
		} else if file := cmp.Or(p.dataFile("jobs/"+written), p.dataFile(written)); file == nil || file.Path == p.File {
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
	if file := p.dataFile("jobs"); file != nil && !slices.Contains(files, file) {
		for _, listed := range p.jobsIn(file) {
			name := cmp.Or(scalarText(listed.value.Get("name")), listed.name)
			// If provides lists names, only those jobs of the file are used.
			isThisJob := func(named item) bool { return skill.Fold(scalarText(named.value)) == skill.Fold(name) }
			if len(names) == 0 || slices.ContainsFunc(names, isThisJob) {
				p.readJob(listed, taken)
			} else {
				p.warn(listed.Place, "not_declared",
					"the job %.70q was left out, since provides does not list it: add it to provides", name)
			}
		}
	}
	if len(p.Faults) > faults {
		return // a declared name may belong to a job that could not be read
	}
	for _, named := range names {
		if !taken[skill.Fold(scalarText(named.value))] {
			p.refuse(named.Place, "not_found",
				"%.200q is declared, but is neither a file nor a job in jobs.yaml: add it, or take it off the list",
				scalarText(named.value))
		}
	}
}

// jobsIn returns the jobs under a file's "jobs" key, or else at its top level.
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
		Name: cmp.Or(written.Name, from.name), Cron: written.Cron, Timezone: written.Timezone,
		Params: written.Params, Context: written.Context, Coalesce: written.Coalesce, MisfireGraceTime: written.MisfireGraceTime,
		MaxInstances: written.MaxInstances, Retries: written.Retries, Notify: written.Notify,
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
	if p.claimName(from.Place, "job", job.Name, taken) && job.Skill != "" {
		p.Jobs = append(p.Jobs, Job{from.Place, job})
	}
}

// splitTask splits "skill.action". A namespace and a range may hold dots, and a skill's name cannot.
func splitTask(task string) (target, action string) {
	id, versions, ranged := strings.Cut(task, "@")
	start := strings.LastIndexByte(id, '/') + 1
	name, action, _ := strings.Cut(id[start:], ".")
	if target = id[:start] + name; ranged {
		target += "@" + versions
	}
	return target, action
}
