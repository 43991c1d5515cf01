package source

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-openapi/jsonpointer"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

const (
	defaultInterval  = time.Hour
	minInterval      = time.Second
	defaultTimeoutMS = 30_000
	maxTimeoutMS     = 300_000
	maxURL           = 2048
	maxPatterns      = 1000
	maxPattern       = 256
	maxOverrides     = 1 << 20
)

// overridable leaves out the fields that the hub sets, and those that only an endpoint can honour.
var overridable = []string{
	"name", "title", "description", "usage", "category", "tags", "keywords", "intents", "examples", "input_schema", "output_schema",
	"errors", "permissions", "capabilities", "fallback", "timeout_ms", "idempotent",
}

// check lists the faults in a source's settings, and fills in the defaults.
func (s *Service) check(id skill.ID, settings *api.SourceSettings) (faults []api.Fault) {
	add := func(pointer, code, format string, args ...any) {
		faults = append(faults, api.Faultf(pointer, code, format, args...))
	}
	if err := cmp.Or(skill.CheckNamespace(id.Namespace), skill.CheckName(id.Name)); err != nil {
		add("/name", "invalid_name", "%v", err)
	}
	if typ, known := sourceTypes[settings.Type]; known {
		faults = append(faults, typ.check(s, settings)...)
	} else {
		add("/type", "enum", "type is %.70q: give one of %q", settings.Type, slices.Sorted(maps.Keys(sourceTypes)))
	}

	settings.Interval = cmp.Or(settings.Interval, new(api.Duration(defaultInterval)))
	if interval := time.Duration(*settings.Interval); interval > 0 && interval < minInterval {
		add("/interval", "out_of_range", "interval is %s: give at least %s, or 0 to sync only on request", interval, minInterval)
	}
	patterns := slices.Concat(settings.Include, settings.Exclude)
	if len(patterns) > maxPatterns || slices.ContainsFunc(patterns, func(p string) bool { return p == "" || len(p) > maxPattern }) {
		add("/include", "invalid_pattern", "include and exclude may hold %d patterns in all, each of 1 to %d bytes", maxPatterns, maxPattern)
	}
	return faults
}

// checkURLField checks a setting that holds a URL, unless it is empty.
func checkURLField(field, text string) []api.Fault {
	if trouble := checkURL(text); text != "" && trouble != "" {
		return []api.Fault{api.Faultf("/"+field, "invalid_url", "%s %s", field, trouble)}
	}
	return nil
}

// checkURL never repeats the URL, which may hold a secret.
func checkURL(text string) (trouble string) {
	parsed, err := url.Parse(text)
	switch {
	case len(text) > maxURL:
		return "is over 2,048 bytes: shorten it"
	case err != nil || strings.ContainsFunc(text, unicode.IsSpace) || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return "is not an http or https URL: write one such as https://tools.example.com/mcp"
	case parsed.User != nil:
		return "contains credentials: remove the part before @, and store a credential for its origin"
	case parsed.Fragment != "":
		return "has a fragment, which is never sent: remove # and what follows it"
	}
	return ""
}

// checkOverrides checks the fields' names. Their values are checked with each tool's manifest.
func checkOverrides(settings *api.SourceSettings) (faults []api.Fault) {
	size := 0
	for _, tool := range slices.Sorted(maps.Keys(settings.Overrides)) {
		pointer, fields := "/overrides/"+jsonpointer.Escape(tool), jsonyaml.ValueOf(settings.Overrides[tool])
		if size += len(tool) + len(fields); size > maxOverrides {
			return append(faults, api.Faultf("/overrides", "too_large", "overrides is over the limit of 1 MiB: send less"))
		}
		if !fields.IsObject() {
			faults = append(faults, api.Faultf(pointer, "wrong_type", `an override is an object of manifest fields, such as {"tags": ["billing"]}`))
		}
		for field := range fields.Members() {
			if !slices.Contains(overridable, field) {
				faults = append(faults, api.Faultf(pointer+"/"+jsonpointer.Escape(field), "not_allowed",
					"%.70q cannot be overridden: choose from %s", field, strings.Join(overridable, ", ")))
			}
		}
	}
	return faults
}
