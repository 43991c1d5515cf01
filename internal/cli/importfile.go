package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"skillshub/api"
	"skillshub/internal/cli/bridge"
	"skillshub/internal/cli/mcpconfig"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

// firstBridgePort is that of the file's first server with a command. The others count up from it.
const firstBridgePort = 8090

var shellSafe = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// mayHoldSecret errs towards yes, which only makes the bridge read the command from the file.
var mayHoldSecret = regexp.MustCompile(`(?i)://\S*@|authorization|bearer|token|secret|passw|key\b`)

// serverOutcome is the result for one server of an mcpServers file.
type serverOutcome struct {
	Server string    `json:"server"`
	Result *api.Sync `json:"result,omitempty"`
	// Bridge and Import are the command lines that serve a stdio server, and then import it.
	Bridge string       `json:"bridge,omitempty"`
	Import string       `json:"import,omitempty"`
	Error  *api.Problem `json:"error,omitempty"`
	Notes  []string     `json:"notes,omitempty"`
}

// readServers reads an mcpServers file, and renames each server to a source's name of its own.
func readServers(ctx context.Context, file string) ([]mcpconfig.Server, error) {
	content, err := readFileUpTo(ctx, file, api.MaxDocumentBytes)
	if err != nil {
		return nil, err
	}
	// Claude Code knows a project by its real path. A folder that has none matches no project.
	folder, _ := filepath.Abs(".")
	folder, _ = filepath.EvalSymlinks(folder)
	servers, err := mcpconfig.Parse(content, folder)
	taken := map[string]bool{}
	for i, server := range servers {
		name := sourceName(server.Name)
		for n := 2; taken[skill.Fold(name)]; n++ {
			name = fmt.Sprintf("%s_%d", sourceName(server.Name), n)
		}
		servers[i].Name, taken[skill.Fold(name)] = name, true
	}
	return servers, about(file, err)
}

// importFile imports the servers that have a URL, carrying on past those that fail. It runs no command.
func (c *importMCPCommand) importFile(ctx context.Context, out *Output, settings api.SourceSettings) error {
	servers, err := readServers(ctx, c.Location)
	if err != nil {
		return err
	}
	if c.Name != "" && len(servers) > 1 {
		return fmt.Errorf("--name names one source, but %s lists %d servers: leave it out", c.Location, len(servers))
	}
	var outcomes []serverOutcome
	var statuses []string
	port := firstBridgePort
	for _, server := range servers {
		one, status := serverOutcome{Server: server.Name}, "imported"
		var err error
		switch {
		case server.Disabled:
			one.Notes, status = []string{"the file disables " + server.Name}, "disabled"
		case server.Fault != nil:
			err = server.Fault
		case server.URL == "":
			one, status = c.bridgeLines(server, port), "to bridge"
			port++
		case mcpconfig.HasVariable(server.URL):
			// It may stand for a secret, which the hub would store and show.
			err = errors.New("its url holds a variable: import it with 'skillshub import mcp URL'")
		default:
			settings.URL, one.Notes = server.URL, c.credentialNotes(server)
			one.Result, err = c.put(ctx, out, server.Name, settings)
		}
		if err != nil {
			one.Error, status = asProblem(err), "failed"
		} else if one.Result != nil && c.DryRun {
			status = "to import"
		}
		outcomes, statuses = append(outcomes, one), append(statuses, status)
		if !out.json {
			out.server(one, c.DryRun)
		}
	}
	failed := slices.Contains(statuses, "failed")
	out.result(outcomes, func() { out.line("Servers: %s.", commaList(countEach(statuses))) })
	if failed {
		return errReported
	}
	return nil
}

func (o *Output) server(one serverOutcome, dryRun bool) {
	switch {
	case one.Error != nil:
		o.printProblem(one.Server, one.Error)
	case one.Result != nil:
		o.sync(one.Result, dryRun)
	case one.Bridge != "":
		o.line("%s speaks stdio. Leave the first line running, and then run the second:", one.Server)
		o.line("  %s", one.Bridge)
		o.line("  %s", one.Import)
	}
	for _, note := range one.Notes {
		o.note("  %s", note)
	}
}

// bridgeLines points the bridge at the file for whatever cannot be printed.
func (c *importMCPCommand) bridgeLines(server mcpconfig.Server, port int) serverOutcome {
	address := fmt.Sprintf("127.0.0.1:%d", port)
	words, printable := []string{"skillshub", "bridge", "--listen", address}, commandIsPrintable(server)
	if !printable || len(server.Env) > 0 || server.Dir != "" {
		file, err := filepath.Abs(c.Location)
		if err != nil || c.Location == "-" {
			file = c.Location
		}
		words = append(words, "--config", file, "--server", server.Name)
	}
	if printable {
		words = append(append(words, "--"), server.Command...)
	}
	next := []string{"skillshub", "import", "mcp", "http://" + address + bridge.Path, "--name", cmp.Or(c.Name, server.Name)}
	next = append(next, c.settingFlags()...)
	one := serverOutcome{Server: server.Name, Bridge: shellLine(words...), Import: shellLine(next...)}
	if len(server.Env) > 0 {
		one.Notes = append(one.Notes, "the bridge reads "+commaList(slices.Sorted(maps.Keys(server.Env)))+" from the file")
	}
	if server.Project != "" {
		one.Notes = append(one.Notes, "run the bridge in its project's folder, "+server.Project)
	}
	if server.EnvFile != "" {
		one.Notes = append(one.Notes, "the bridge does not read its envFile: export those variables first")
	}
	return one
}

// settingFlags repeats the command's settings, so that a server that is imported later gets them too.
func (c *importMCPCommand) settingFlags() []string {
	flags := []string{"--namespace", c.Namespace}
	addIf := func(given bool, words ...string) {
		if given {
			flags = append(flags, words...)
		}
	}
	addIf(len(c.Include) > 0, "--include", kong.JoinEscaped(c.Include, ','))
	addIf(len(c.Exclude) > 0, "--exclude", kong.JoinEscaped(c.Exclude, ','))
	addIf(c.Interval != nil, "--interval", fmt.Sprint(c.Interval))
	addIf(c.Timeout != 0, "--timeout", c.Timeout.String())
	addIf(c.Overrides != "", "--overrides", c.Overrides)
	addIf(c.Review, "--review")
	addIf(c.TrustAnnotations, "--trust-annotations")
	addIf(c.Pinned != nil && *c.Pinned, "--pinned")
	addIf(c.URL != defaultURL, "--url", c.URL)
	return flags
}

// commandIsPrintable is false if the command has a variable, a control character, a likely secret or a value of its environment.
func commandIsPrintable(server mcpconfig.Server) bool {
	line := strings.Join(server.Command, " ")
	for _, value := range server.Env {
		const shortestSecret = 6 // shorter values, such as "1", are in many commands by chance
		if len(value) >= shortestSecret && strings.Contains(line, value) {
			return false
		}
	}
	return !mcpconfig.HasVariable(line) && !mayHoldSecret.MatchString(line) &&
		!strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) })
}

// credentialNotes says how to store what the file sends as headers.
func (c *importMCPCommand) credentialNotes(server mcpconfig.Server) []string {
	address, err := url.Parse(server.URL)
	if err != nil || len(server.Headers) == 0 {
		return nil
	}
	header := server.Headers[max(0, slices.IndexFunc(server.Headers, func(h string) bool { return strings.EqualFold(h, "Authorization") }))]
	origin := address.Scheme + "://" + address.Host
	body := fmt.Sprintf(`{"origin": %s, "header": %s, "value": "VALUE"}`, jsonyaml.Quote(origin), jsonyaml.Quote(header))
	put := func(path, body string) string {
		route := strings.TrimRight(c.URL, "/") + "/v1/namespaces/" + c.Namespace + path
		return shellLine("curl", "-X", "PUT", route, "--json", body) + ` -H "Authorization: Bearer $SKILLSHUB_TOKEN"`
	}
	return []string{
		"its headers (" + commaList(server.Headers) + ") were not sent. To store one, an admin makes the namespace and then a credential:",
		put("", "{}"), put("/credentials", body),
	}
}

// shellLine quotes words for a POSIX shell.
func shellLine(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
