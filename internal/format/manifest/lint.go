package manifest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/domain/schema"
	"skillshub/internal/format/jsonyaml"
)

const (
	// minDescriptionTerms is counted in terms, which treats English and Chinese about equally.
	minDescriptionTerms = 6
	// longDescription, in characters, is where model APIs start to cut a tool's description.
	longDescription = 1024
	// maxParamWarnings stops a schema with many parameters from hiding the other warnings.
	maxParamWarnings = 20
)

// notVerbs holds words that often start a name but are not verbs. No list of
// verbs could be complete, so any other first word is accepted as one.
var notVerbs = strings.Fields("a an api data helper misc my new service skill the tool util utils")

// agentNouns holds words that end a name which says what a skill is, not what it does.
var agentNouns = strings.Fields(
	"analyzer assistant calculator checker converter generator handler helper manager processor tool util utils")

func lint(spec *api.Spec, schemaVersion string) []api.Fault {
	warnings := []api.Fault{}
	warn := func(pointer, code, format string, args ...any) {
		warnings = append(warnings, api.Faultf(pointer, code, format, args...))
	}
	if schemaVersion == "" {
		warn("/schema_version", "missing_schema_version",
			`the manifest has no schema_version, so 1.2 was assumed: add "schema_version": "1.2"`)
	}
	if !verbAndNoun(spec.Name) {
		warn("/skill/name", "name_not_verb_noun",
			"the name %q does not read as a verb and a noun: models choose better among names such as get_exchange_rate", spec.Name)
	}
	switch length := utf8.RuneCountInString(spec.Description); {
	case strings.TrimSpace(spec.Description) == "":
		warn("/skill/description", "missing_description",
			"the skill has no description, so few searches will find it: say what it does and when to pick it")
	case length > longDescription:
		warn("/skill/description", "long_description",
			"the description has %d characters, which makes search results long: keep it to %d and move the rest to usage",
			length, longDescription)
	case len(terms(spec.Description)) < minDescriptionTerms:
		warn("/skill/description", "thin_description",
			"the description %.100q is too short for a model to choose by: "+
				"say what the skill does, when to pick it and what it does not do", spec.Description)
	}
	if !slices.ContainsFunc(spec.Intents, func(intent api.Intent) bool { return intent.Positive != "" }) {
		warn("/skill/intents", "no_intents",
			`the skill has no positive intents: add a few requests in a user's words, as {"positive": "..."}`)
	}
	if spec.Entry != "" {
		warn("/skill/entry", "entry_without_package",
			"entry has no effect in a manifest that is sent alone: remove it, or publish the script's folder")
	}
	return append(warnings, lintParams(spec)...)
}

func verbAndNoun(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' })
	return len(words) >= 2 && unicode.IsLetter(rune(words[0][0])) &&
		!slices.Contains(notVerbs, words[0]) && !slices.Contains(agentNouns, words[len(words)-1])
}

func lintParams(spec *api.Spec) []api.Fault {
	shown := map[string]bool{}
	for _, example := range spec.Examples {
		for name := range jsonyaml.ValueOf(example.Params).Members() {
			shown[name] = true
		}
	}
	var warnings []api.Fault
	for _, field := range schema.Fields(spec.InputSchema) {
		if field.Depth > 0 || len(warnings) >= maxParamWarnings {
			continue
		}
		if strings.TrimSpace(field.Description) == "" {
			warnings = append(warnings, api.Faultf(inputPointer+field.Pointer, "param_without_description",
				"the parameter %.70q has no description, so a model must guess its meaning: add one", field.Name))
		}
		if !field.HasExample && len(field.Enum) == 0 && !shown[field.Name] {
			warnings = append(warnings, api.Faultf(inputPointer+field.Pointer, "param_without_example",
				`the parameter %.70q has no example, so a model must guess its form: add "example"`, field.Name))
		}
	}
	return warnings
}
