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
	"skillshub/internal/transport"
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
	if lister := s.lister(settings.Type); lister == nil {
		add("/type", "enum", "type is %.70q: give one of %q", settings.Type, s.types())
	} else {
		faults = append(faults, lister.CheckSource(*settings)...)
	}
	for _, field := range [][2]string{{"url", settings.URL}, {"base_url", settings.BaseURL}} {
		if trouble := checkURL(field[1]); field[1] != "" && trouble != "" {
			add("/"+field[0], "invalid_url", "%s %s", field[0], trouble)
		}
	}

	settings.Interval = cmp.Or(settings.Interval, new(api.Duration(defaultInterval)))
	if interval := time.Duration(*settings.Interval); interval > 0 && interval < minInterval {
		add("/interval", "out_of_range", "interval is %s: give at least %s, or 0 to sync only on request", interval, minInterval)
	}
	if settings.TimeoutMS = cmp.Or(settings.TimeoutMS, defaultTimeoutMS); settings.TimeoutMS < 0 || settings.TimeoutMS > maxTimeoutMS {
		add("/timeout_ms", "out_of_range", "timeout_ms is %d: give 1 to %d", settings.TimeoutMS, maxTimeoutMS)
	}
	patterns := slices.Concat(settings.Include, settings.Exclude)
	if len(patterns) > maxPatterns || slices.ContainsFunc(patterns, func(p string) bool { return p == "" || len(p) > maxPattern }) {
		add("/include", "invalid_pattern", "include and exclude may hold %d patterns in all, each of 1 to %d bytes", maxPatterns, maxPattern)
	}
	return append(faults, checkOverrides(settings)...)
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

// lister returns what reads sources of a type, or nil.
func (s *Service) lister(sourceType string) transport.Lister {
	lister, _ := s.Transports[api.Kind(sourceType)].(transport.Lister)
	return lister
}

func (s *Service) types() []api.Kind {
	return slices.DeleteFunc(api.Kinds(), func(kind api.Kind) bool { return s.lister(string(kind)) == nil })
}
