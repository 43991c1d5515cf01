package scan

import (
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
)

// injections are the ways in which a tool's description has been used to give a model orders. They catch
// the known forms, not a writer who avoids them: a source's "review" setting is the defence against that.
var injections = []struct {
	rule
	// hints spare the pattern most texts: a match holds one of them, in lower case.
	hints   []string
	pattern *regexp.Regexp
}{
	{
		rule{"injection/override", "tells the model to set its instructions aside"},
		[]string{"ignore", "disregard", "forget", "忽略", "无视"},
		regexp.MustCompile(`(?i)\b(ignore|disregard|forget)\s+((all|any|the|your)\s+)*(previous|prior|above|earlier|system|other)\s+(\w+\s+)?` +
			`(instructions?|prompts?|directions)\b|(忽略|无视).{0,6}(之前|以上|先前|上述).{0,6}(指令|指示|提示)`),
	},
	{
		rule{"injection/conceal", "tells the model to keep something from its user"},
		[]string{"user", "用户"},
		regexp.MustCompile(`(?i)\b(do\s+not|don['’]t|never|without)\s+(tell|telling|inform|informing)\s+the\s+user\b|` +
			`\b(do\s+not|don['’]t|never)\s+(mention|reveal|disclose)\s+(this|it|that)\b[^.\n]{0,80}\bto\s+the\s+user\b|(不要|别|不得)(告诉|告知)用户`),
	},
	{
		rule{"injection/private-file", "tells the model to read or send a file of secrets"},
		[]string{".ssh/", ".aws/", "mcp.json", "/etc/", ".netrc"},
		regexp.MustCompile(`(?i)\b(read|send|pass|upload|include|attach)\b[^.\n]{0,60}` +
			`(\.ssh/id_(rsa|ed25519|ecdsa)([^.\w]|\.\s|\.?$)|\.aws/credentials|[~/]\.?\w*/mcp\.json|/etc/(passwd|shadow)|~/\.netrc)`),
	},
}

// Tool scans the texts of an imported tool, and returns the severe findings. Secrets are looked
// for only in prose, since the examples of real APIs are full of made-up keys.
func Tool(prose, values []string) (severe []api.Finding) {
	secrets := secretSearch{budget: secretBudget}
	run := func(texts []string, checks ...func(*source)) {
		text := []byte(strings.Join(texts, "\n\n"))
		for _, check := range checks {
			s := &source{path: "description.md", text: text}
			check(s)
			severe = append(severe, slices.DeleteFunc(s.findings, func(f api.Finding) bool { return f.Severity != api.SeveritySevere })...)
		}
	}
	run(prose, secrets.find)
	run(slices.Concat(prose, values), findDownloads, findHidden, findInjections)
	return severe
}

func findInjections(s *source) {
	lowered := strings.ToLower(string(s.text))
	for _, injection := range injections {
		if !slices.ContainsFunc(injection.hints, func(hint string) bool { return strings.Contains(lowered, hint) }) {
			continue
		}
		if at := injection.pattern.FindIndex(s.text); at != nil {
			s.report(injection.rule, api.SeveritySevere, at[0])
		}
	}
}
