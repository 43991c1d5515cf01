package skillfile

import (
	"encoding/json"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
)

var entryLine = regexp.MustCompile(`(?m)^entry\s*:`)

// namesEntry distinguishes our skill.yaml from other tools' files of that name. A broken
// file that has an entry key counts as ours, so that its faults are shown.
func namesEntry(file *bundle.File) bool {
	var discarded notes
	text, _ := readText(file, &discarded)
	source := readSource(file.Path, text, &discarded)
	if source == nil {
		return entryLine.MatchString(text)
	}
	entry := source.first("/entry")
	return entry.IsString() && !strings.EqualFold(path.Ext(entry.Str()), ".md")
}

func (s *Skill) readScript(file *bundle.File, options Options) {
	text, ok := readText(file, s.notes)
	if !ok {
		return
	}
	if s.source = readSource(file.Path, text, s.notes); s.source == nil {
		return
	}
	if s.source.root.Get("skill").IsObject() {
		s.notes.refuse(s.source.at("/skill"), "manifest_in_package",
			`this is a manifest: publish the file by itself or, for a script, move its fields out of "skill" and add entry`)
		return
	}
	for key, value := range s.source.root.Members() {
		switch key {
		case "namespace", "name", "version", "description", "usage", "entry", "params", "timeout", "display_name":
		// Each is read below.
		case "schema_version", "$schema":
		case "endpoint":
			s.notes.refuse(s.source.at("/endpoint"), "endpoint_in_script",
				"a script runs from its entry, and has no endpoint: remove this line")
		default:
			if !value.IsNull() {
				s.fields[key] = json.RawMessage(value)
			}
		}
	}
	s.readIdentity(options)
	s.readEntry()
	s.readTimeout()
	s.readParams()
	if title := s.source.text("/display_name", s.notes); title != "" {
		s.translate("/display_name", "title", title)
	}
	for _, name := range []string{"tags", "keywords"} {
		if list := s.source.first("/" + name); list.Exists() && !list.IsObject() {
			delete(s.fields, name)
			s.mergeLists(name, []field{list})
		}
	}
	start, usage := s.findUsage()
	s.readDescription(usage)
	s.setUsage(start, usage)
	s.fullUsage = usage
}

// translate sets a manifest field from its equivalent in skill.yaml, such as timeout_ms from timeout.
func (s *Skill) translate(pointer, name string, value any) {
	if s.fields[name] != nil {
		s.notes.refuse(s.source.at(pointer), "field_twice", "%s and %s set the same thing: keep one", pointer[1:], name)
	}
	s.fields[name], s.origins["/skill/"+name] = value, pointer
}

func (s *Skill) readEntry() {
	at, written := s.source.at("/entry"), s.source.first("/entry")
	if !written.IsString() {
		s.notes.refuse(at, "missing_entry", `a script needs the path of the file to run: add a line such as "entry: main.py"`)
		return
	}
	entry := path.Clean(strings.ReplaceAll(strings.TrimSpace(written.Str()), `\`, "/"))
	if s.bundle.File(entry) != nil {
		s.fields["entry"] = entry
		return
	}
	fix := "add the file, or write its path from the folder of " + s.source.file
	for _, file := range s.bundle.Files {
		isTypo := len(entry) < 256 && jsonyaml.Nearest(entry, []string{file.Path}) != ""
		if isTypo || strings.EqualFold(path.Base(file.Path), path.Base(entry)) {
			fix = "did you mean " + strconv.Quote(file.Path) + "?"
			break
		}
	}
	s.notes.refuse(at, "entry_not_found", "the entry %.200q is not a file of the package: %s", written.Str(), fix)
}

func (s *Skill) readTimeout() {
	written := s.source.first("/timeout")
	if !written.Exists() {
		return
	}
	text := strings.ReplaceAll(asWritten(written.Value), " ", "")
	timeout, err := time.ParseDuration(text)
	if err != nil {
		timeout, err = time.ParseDuration(text + "s")
	}
	longest := time.Duration(manifest.FieldSchema("timeout_ms").Get("maximum").Float()) * time.Millisecond
	if err != nil || timeout < time.Millisecond || timeout > longest {
		s.notes.refuse(s.source.at("/timeout"), "invalid_timeout",
			"the timeout %.40s is not a number of seconds from 0.001 to %.0f: write one such as 30", written.Value, longest.Seconds())
		return
	}
	s.translate("/timeout", "timeout_ms", timeout.Milliseconds())
}

// findUsage returns the script's Markdown, and where it starts.
func (s *Skill) findUsage() (place, string) {
	written := s.source.text("/usage", s.notes)
	if file := find(s.bundle, usageFile); file != nil {
		if written != "" {
			s.notes.warn(s.source.at("/usage"), "usage_ignored", "usage was ignored in favour of %s: keep one", file.Path)
		}
		text, _ := readText(file, s.notes)
		return place{file.Path, 1}, text
	}
	if written != "" {
		return s.source.at("/usage"), written
	}
	if s.page != nil {
		return place{s.page.file, s.page.bodyLine}, s.page.body
	}
	s.notes.warn(place{usageFile, 0}, "missing_usage", "the script has no USAGE.md: add one that tells a model when and how to call it")
	return place{}, ""
}
