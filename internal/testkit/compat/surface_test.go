package compat

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
)

var checkout = os.DirFS("../../..")

// matches writes one fact for each match of a pattern, from a template with $1 and so on.
func matches(text, pattern, template string) (facts []string) {
	compiled := regexp.MustCompile(pattern)
	for _, match := range compiled.FindAllStringSubmatchIndex(text, -1) {
		facts = append(facts, string(compiled.ExpandString(nil, template, text, match)))
	}
	return facts
}

func commandLine(t *testing.T) (facts []string) {
	t.Helper()
	help := func(command string) string {
		text, err := exec.CommandContext(t.Context(), hubproc.Binary(t), append(strings.Fields(command), "--help")...).Output()
		require.NoError(t, err)
		return string(text)
	}
	for _, command := range matches(help(""), `(?m)^  ([a-z][a-z-]*(?: [a-z-]+)?)  `, "$1") {
		text := help(command)
		facts = slices.Concat(facts, []string{"command " + command},
			matches(text, `(?m)^ {2,6}(?:-\w, )?(--[\w\[\]-]+)`, "flag "+command+" $1"),
			matches(text, `(?m)^  (-\w), (--[\w-]+)`, "flag "+command+" $1 is $2"),
			matches(text, `(?m)^ {2,6}(?:-\w, )?(--[\w-]+=["\d]\S*)`, "default "+command+" $1"),
			matches(text, `\$([A-Z_]{4,})`, "variable "+command+" $1"))
	}
	return facts
}

// routes lists those of the fronts that openapi.yaml does not describe.
func routes(h *hubtest.Hub) []string {
	return matches(strings.Join(h.Replica.API.MountedRoutes(), "\n"), `.+`, "route $0")
}

func series(t *testing.T, h *hubtest.Hub) (facts []string) {
	t.Helper()
	// A scrape would lack the series that have counted nothing yet.
	descriptions := make(chan *prometheus.Desc)
	go func() {
		h.Replica.API.Metrics.Registry.Describe(descriptions)
		close(descriptions)
	}()
	for description := range descriptions {
		facts = append(facts, matches(description.String(),
			`fqName: "(skillshub_\w+)".*constLabels: (\{.*\}), variableLabels: (\{.*\})\}`, "metric $1 $2 $3")...)
	}

	runner := hubproc.StartRunner(t, hubproc.Options{})
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, runner.URL+"/metrics", nil)
	require.NoError(t, err)
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	scraped, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	return append(facts, matches(string(scraped)+string(h.Get("/metrics").Body), `# TYPE (skillshub_.*)`, "metric $1")...)
}

func mcpTools(t *testing.T, h *hubtest.Hub) (facts []string) {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "compat", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: h.URL + "/mcp"}, nil)
	require.NoError(t, err)
	defer session.Close()
	for tool, err := range session.Tools(t.Context(), nil) {
		require.NoError(t, err)
		facts = slices.Concat(facts, fields("tool "+tool.Name+" input", tool.InputSchema), fields("tool "+tool.Name+" output", tool.OutputSchema))
	}
	return facts
}

func manifestFields(t *testing.T) []string {
	t.Helper()
	var schema any
	require.NoError(t, json.Unmarshal(api.ManifestSchema, &schema))
	return fields("manifest ", schema)
}

// fields lists a JSON Schema's fields with their types, choices, defaults and whether they may be left out.
func fields(path string, schema any) (facts []string) {
	keywords, _ := schema.(map[string]any)
	for _, keyword := range []string{"type", "enum", "default"} {
		values, isList := keywords[keyword].([]any)
		if !isList && keywords[keyword] != nil {
			values = []any{keywords[keyword]}
		}
		for _, value := range values {
			facts = append(facts, fmt.Sprintf("%s %s %v", path, keyword, value))
		}
	}
	required, _ := keywords["required"].([]any)
	properties, _ := keywords["properties"].(map[string]any)
	for name, property := range properties {
		facts = append(facts, fmt.Sprintf("%s/%s required %t", path, name, slices.Contains(required, any(name))))
		facts = append(facts, fields(path+"/"+name, property)...)
	}
	definitions, _ := keywords["$defs"].(map[string]any)
	for name, definition := range definitions {
		facts = append(facts, fields(path+"#"+name, definition)...)
	}
	if items, ok := keywords["items"]; ok {
		facts = append(facts, fields(path+"/*", items)...)
	}
	return facts
}

// faultCodes lists the codes of faults and warnings. They are not exported, so apidiff does not see them.
func faultCodes(source string) []string {
	return slices.Concat(
		matches(source, `(?i:fault|warn|refuse|note)f?\((?:[^\n]*?, )?"([a-z]+(?:_[a-z0-9]+)*)",\s+"[^"\n]* `, "code $1"),
		// A name with an underscore is a code wherever a message or an error follows it.
		matches(source, `"([a-z]+(?:_[a-z0-9]+)+)",\s+(?:\x60|"%|"[a-z][^"\n]* |err\b|fmt\.Sprintf)`, "code $1"))
}

func TestFaultCodesAreFoundHoweverTheirMessageIsWritten(t *testing.T) {
	for _, message := range []string{`"it is wrong"`, "`write \"this\"`", `"%v", err`, `err`, "\n\tfmt.Sprintf(text)"} {
		require.Contains(t, faultCodes(`report(pointer, "some_code", `+message+`)`), "code some_code", message)
	}
	require.Empty(t, faultCodes(`counter("calls_total", "Calls, by status.")`))
}

// jobKinds lists the kinds of River job. A job that a release stored is never worked if its kind is renamed.
func jobKinds(source string) []string {
	return matches(source, `\) Kind\(\) string\s+\{\s+return "(\w+)"`, "job $1")
}

func goSource(t *testing.T) string {
	t.Helper()
	var source strings.Builder
	for _, folder := range []string{"api", "internal"} {
		require.NoError(t, fs.WalkDir(checkout, folder, func(name string, _ fs.DirEntry, err error) error {
			if name == "internal/testkit" {
				return fs.SkipDir
			}
			if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				var text []byte
				text, err = fs.ReadFile(checkout, name)
				source.Write(text)
			}
			return err
		}))
	}
	return source.String()
}

// frozenFiles lists the migrations and the databases recorded from releases, which must never be edited.
func frozenFiles(t *testing.T) (facts []string) {
	t.Helper()
	for _, pattern := range []string{"migrations/*.sql", "internal/testkit/upgrade/testdata/*/*"} {
		names, err := fs.Glob(checkout, pattern)
		require.NoError(t, err)
		for _, name := range names {
			content, err := fs.ReadFile(checkout, name)
			require.NoError(t, err)
			facts = append(facts, fmt.Sprintf("file %s %x", name, sha256.Sum256(content)))
		}
	}
	return facts
}
