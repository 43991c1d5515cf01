// Package pluginfile reads a plugin: plugin.yaml, and the skills, hooks and jobs
// that it provides. It makes every check that needs nothing but the files.
//
// An item of provides is a name or a path, with or without its extension. If provides
// omits skills, hooks or jobs, everything in skills/, hooks/ or jobs.yaml is used.
//
// Reading continues after a fault, so that one error can list them all. Each
// fault and warning names its file.
package pluginfile

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
)

const (
	// maxItems is the limit on each of a plugin's skills, hooks, jobs and requirements.
	maxItems       = 100
	maxDescription = 4096
)

var (
	dataExtensions = []string{".yaml", ".yml", ".json"}
	knownFields    = strings.Fields("name version description requires permissions provides skills hooks jobs entrance")
	// informationalFields are meant for people. The hub ignores them without a warning.
	informationalFields = []string{"author", "license", "homepage", "repository", "display_name", "$schema"}
)

// Plugin is what was read from a plugin's files. It is incomplete if Faults is not empty.
type Plugin struct {
	// ID has no Name, and Version is empty, if the file's are not valid.
	ID                   skill.ID
	Version, Description string
	// File is the path of plugin.yaml.
	File string
	// Requires maps Hub, and each required plugin's "namespace/name", to a version range.
	Requires    map[string]string
	Permissions []string
	Skills      []*Skill
	Hooks       []Hook
	Jobs        []Job

	Faults, Warnings []api.Fault

	files *bundle.Bundle
	root  jsonyaml.Value
	// unread holds the folded names of the skills that could not be read.
	unread []string
}

// Place is a file, and a JSON Pointer into it.
type Place struct{ File, Pointer string }

// Locate sets each fault's file, and prefixes its pointer with this place's.
func (at Place) Locate(faults ...api.Fault) []api.Fault {
	located := slices.Clone(faults)
	for i := range located {
		located[i].File, located[i].Pointer = at.File, at.Pointer+located[i].Pointer
	}
	return located
}

// Fault makes a fault at this place.
func (at Place) Fault(code, format string, args ...any) []api.Fault {
	return at.Locate(api.Faultf("", code, format, args...))
}

func (at Place) in(step string) Place { return Place{at.File, at.Pointer + "/" + step} }

// Read reads a plugin for a namespace. It fails only if plugin.yaml cannot be read at all.
func Read(files *bundle.Bundle, namespace string) (*Plugin, error) {
	p := &Plugin{ID: skill.ID{Namespace: namespace}, files: files, Requires: map[string]string{}}
	file := p.dataFile("plugin")
	if file == nil {
		p.refuse(Place{File: "plugin.yaml"}, "no_plugin_file",
			"the package has no plugin.yaml at its root: add one, with a name and a version")
	} else if p.File, p.root = file.Path, p.parse(file); p.root.Exists() && !p.root.IsObject() {
		p.refuse(p.At(""), "wrong_type", `%s must be a mapping of fields: begin with a line such as "name: weekly-report"`, p.File)
	}
	if err := api.Refuse(api.CodeInvalidPlugin, p.Faults...); err != nil {
		return nil, err
	}
	p.readIdentity()
	p.readRanges(p.At("/requires"), p.root.Get("requires"))
	p.readPermissions()
	p.readSkills()
	p.readHooks()
	p.readJobs()
	p.checkUnknownFields()
	if len(p.Faults)+len(p.Skills)+len(p.Hooks)+len(p.Jobs) == 0 {
		p.refuse(p.At("/provides"), "empty", "the plugin provides nothing: add a skill under skills/, a hook under hooks/, or jobs.yaml")
	}
	return p, nil
}

// At returns a place in plugin.yaml.
func (p *Plugin) At(pointer string) Place { return Place{p.File, pointer} }

func (p *Plugin) refuse(at Place, code, format string, args ...any) {
	p.Faults = append(p.Faults, at.Fault(code, format, args...)...)
}

func (p *Plugin) warn(at Place, code, format string, args ...any) {
	p.Warnings = append(p.Warnings, at.Fault(code, format, args...)...)
}

func (p *Plugin) readIdentity() {
	name := scalarText(p.root.Get("name"))
	if err := skill.CheckName(name); name == "" {
		p.refuse(p.At("/name"), "required", `the plugin has no name: add a line such as "name: weekly-report"`)
	} else if err != nil {
		p.refuse(p.At("/name"), "invalid_name", "%v", err)
	} else {
		p.ID.Name = name
	}

	written := scalarText(p.root.Get("version"))
	version := written
	// The library would read a date such as 2026-01-31 as a pre-release of version 2026.
	if loose, err := semver.NewVersion(written); err == nil && (strings.Contains(written, ".") || loose.Prerelease() == "") {
		version = loose.String()
	}
	if _, err := skill.ParseVersion(version); err != nil {
		p.refuse(p.At("/version"), "invalid_version",
			`the version %.40q is not SemVer: write three numbers, such as "version: 1.0.0"`, written)
	} else if p.Version = version; version != written {
		p.warn(p.At("/version"), "version_completed", "the version %q was read as %s: write it that way", written, version)
	}

	if p.Description = scalarText(p.root.Get("description")); len(p.Description) > maxDescription {
		p.refuse(p.At("/description"), "too_long", "the description has %d bytes: shorten it to %d", len(p.Description), maxDescription)
	}
}

func (p *Plugin) readPermissions() {
	for _, item := range p.items(p.At("/permissions"), p.root.Get("permissions")) {
		if permission := item.value.Str(); len(manifest.CheckAllowlist([]string{permission})) > 0 {
			p.refuse(item.Place, "invalid_permission",
				`%.70s is not a permission: list ones such as "files.read" or "network:api.example.com"`, item.value)
		} else if !slices.Contains(p.Permissions, permission) {
			p.Permissions = append(p.Permissions, permission)
		}
	}
}

func (p *Plugin) checkUnknownFields() {
	if p.root.Get("entrance").Exists() {
		p.warn(p.At("/entrance"), "entrance_ignored",
			"entrance was ignored, since no plugin's code runs inside the hub: name skills, hooks and jobs in provides")
	}
	for key := range p.root.Members() {
		if nearest := jsonyaml.Nearest(key, knownFields); nearest != key && !slices.Contains(informationalFields, key) {
			fix := cmp.Or(nearest, "only "+strings.Join(knownFields[:6], ", "))
			p.warn(p.At(""), "unknown_field", "the field %.70q was ignored: write %s", key, fix)
		}
	}
	provides := p.root.Get("provides")
	if !provides.IsNull() && !provides.IsObject() {
		p.refuse(p.At("/provides"), "wrong_type", "provides must be a mapping: put the lists under skills, hooks and jobs")
		return
	}
	for key := range provides.Members() {
		if !slices.Contains([]string{"skills", "hooks", "jobs"}, key) {
			p.refuse(p.At("/provides"), "unknown_field", "a plugin cannot provide %.70q: write skills, hooks or jobs", key)
		}
	}
}

// dataFile returns the YAML or JSON file at a path, which may lack its extension.
func (p *Plugin) dataFile(name string) *bundle.File {
	if file := p.files.File(name); file != nil && isData(name) {
		return file
	}
	for _, extension := range dataExtensions {
		if file := p.files.File(name + extension); file != nil {
			return file
		}
	}
	return nil
}

func isData(name string) bool { return slices.Contains(dataExtensions, path.Ext(name)) }

// parse returns a file as JSON. If it is invalid, parse records the faults and returns "".
func (p *Plugin) parse(file *bundle.File) jsonyaml.Value {
	at := Place{File: file.Path}
	if len(file.Data) > manifest.MaxBytes {
		p.refuse(at, "too_large", "the file has %d bytes: keep it within %d", len(file.Data), manifest.MaxBytes)
		return ""
	}
	compact, err := jsonyaml.JSONOrYAML(file.Data)
	p.Faults = append(p.Faults, at.Locate(FaultsOf(err)...)...)
	return jsonyaml.ValueOf(compact)
}

// FaultsOf returns the faults that an error lists, or else the error itself as one fault.
func FaultsOf(err error) []api.Fault {
	problem, ok := errors.AsType[*api.Problem](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return []api.Fault{api.Faultf("", "invalid", "%v", err)}
	case len(problem.Errors) == 0:
		return []api.Fault{api.Faultf("", strings.ToLower(string(problem.Code)), "%s", problem.Detail)}
	}
	return problem.Errors
}

// scalarText returns a scalar as it was typed, so that 1.10 keeps its zero.
func scalarText(value jsonyaml.Value) string {
	if value.IsNull() {
		return ""
	}
	return strings.TrimSpace(value.Text())
}
