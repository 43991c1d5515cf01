// Package mcpconfig reads the file in which Claude, Cursor or VS Code lists its MCP servers.
// The file holds secrets, so no error quotes a value.
package mcpconfig

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"skillshub/internal/format/jsonyaml"
)

var syntaxPlace = regexp.MustCompile(`line \d+, column \d+`)

// Server is one entry of the file. Its texts may hold variables, such as ${env:HOME}.
type Server struct {
	Name     string
	Disabled bool
	// Fault says why the entry cannot be used.
	Fault error
	// Project is the folder to which Claude Code confines the entry, if it does.
	Project string

	URL string
	// Headers holds only the names.
	Headers []string

	// Command holds the program and its arguments.
	Command      []string
	Env          map[string]string
	Dir, EnvFile string
}

// Parse returns the servers in the file's order, and then those of Claude Code's project at folder, which replace any of
// the same name. It takes comments and trailing commas.
func Parse(content []byte, folder string) ([]Server, error) {
	text, err := jsonyaml.Text(content)
	if err != nil {
		return nil, err
	}
	// A comment on the last line needs its line break.
	if text, err = hujson.Standardize(append(text, '\n')); err != nil {
		return nil, fmt.Errorf("%s: this is not valid JSON", cmp.Or(syntaxPlace.FindString(err.Error()), "the file"))
	}
	if text, err = jsonyaml.JSON(text); err != nil {
		return nil, err
	}
	file := jsonyaml.ValueOf(text)
	var servers []Server
	general := cmp.Or(file.Get("mcpServers"), file.Get("servers"), file.Get("mcp", "servers"), file.Get("settings", "mcp", "servers"))
	local := file.Get("projects", folder, "mcpServers")
	for name, entry := range general.Members() {
		if !local.Get(name).Exists() {
			servers = append(servers, readServer(name, entry))
		}
	}
	for name, entry := range local.Members() {
		server := readServer(name, entry)
		server.Project = folder
		servers = append(servers, server)
	}
	if len(servers) == 0 {
		return nil, noServers(file)
	}
	return servers, nil
}

func noServers(file jsonyaml.Value) error {
	var folders []string
	for folder, project := range file.Get("projects").Members() {
		for range project.Get("mcpServers").Members() {
			folders = append(folders, folder)
			break
		}
	}
	if len(folders) > 0 {
		return fmt.Errorf("the file lists servers only for other projects: run this in one of the folders %q", folders)
	}
	return errors.New(`the file lists no server under "mcpServers" or "servers"`)
}

func readServer(name string, entry jsonyaml.Value) Server {
	s := Server{
		Name: name, Disabled: entry.Get("disabled") == "true", URL: entry.Get("url").Str(),
		Env: map[string]string{}, Dir: entry.Get("cwd").Str(), EnvFile: entry.Get("envFile").Str(),
	}
	for header := range entry.Get("headers").Members() {
		s.Headers = append(s.Headers, header)
	}
	for variable, value := range entry.Get("env").Members() {
		if !value.IsNull() {
			s.Env[variable] = value.Text()
		}
	}
	program, args := strings.TrimSpace(entry.Get("command").Str()), entry.Get("args")
	switch {
	case s.URL != "":
	case program == "":
		s.Fault = errors.New(`it has neither a "url" nor a "command"`)
	case !args.IsNull() && !args.IsArray():
		s.Fault = errors.New(`its "args" is not a list`)
	case args.IsNull() && strings.Contains(program, " ") && !strings.HasPrefix(program, "/"):
		// Cursor takes a whole command line here.
		s.Command = strings.Fields(program)
	default:
		s.Command = []string{program}
		for _, arg := range args.Items() {
			s.Command = append(s.Command, arg.Text())
		}
	}
	return s
}
