package mcpconfig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var variable = regexp.MustCompile(`\$\{[^{}]+\}`)

// HasVariable reports whether text needs expanding.
func HasVariable(text string) bool { return variable.MatchString(text) }

// Expand fills in the variables in the server's command, environment and folder. file is the absolute path that it was read from.
// ${input:api-key}, for which VS Code would prompt, is read from $API_KEY.
func (s Server) Expand(file string) (Server, error) {
	workspace := filepath.Dir(file)
	if folder := filepath.Base(workspace); folder == ".vscode" || folder == ".cursor" {
		workspace = filepath.Dir(workspace)
	}
	var err error
	expand := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(reference string) string {
			value, missing := lookUp(reference[2:len(reference)-1], workspace)
			err = cmp.Or(err, missing)
			return value
		})
	}
	expanded := Server{Name: s.Name, Dir: expand(s.Dir), Env: map[string]string{}}
	for _, word := range s.Command {
		expanded.Command = append(expanded.Command, expand(word))
	}
	for name, value := range s.Env {
		expanded.Env[name] = expand(value)
	}
	if expanded.Dir != "" && !filepath.IsAbs(expanded.Dir) {
		expanded.Dir = filepath.Join(workspace, expanded.Dir)
	}
	return expanded, err
}

func lookUp(reference, workspace string) (string, error) {
	switch reference {
	case "workspaceFolder":
		return workspace, nil
	case "workspaceFolderBasename":
		return filepath.Base(workspace), nil
	case "userHome":
		return os.UserHomeDir()
	case "pathSeparator", "/":
		return string(filepath.Separator), nil
	}
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
	if input, ok := strings.CutPrefix(name, "input:"); ok {
		name = strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(input))
	}
	value, set := os.LookupEnv(name)
	if !set && !hasFallback {
		return "", fmt.Errorf("the server needs the environment variable %s: set it", name)
	}
	return cmp.Or(value, fallback), nil
}
