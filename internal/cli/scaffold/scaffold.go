// Package scaffold writes the first files of a skill, of any kind. They publish as they
// are. It never replaces a file, and writes nothing into a folder that is a skill already.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/skillfile"
)

//go:embed templates
var templates embed.FS

var (
	notInNames = regexp.MustCompile(`[^a-z0-9_]+`)
	shellSafe  = regexp.MustCompile(`^[\w./][\w./-]*$`)
)

// Options describe the new skill. Name defaults to the folder's.
type Options struct {
	Kind            api.Kind
	Namespace, Name string
}

// Scaffold is what was written.
type Scaffold struct {
	Name  string   `json:"name"`
	Kind  api.Kind `json:"kind"`
	Files []string `json:"files"`
	// Next holds the shell commands that try and publish it.
	Next []string `json:"next"`
}

// Write makes the folder if it is missing, and the skill's files in it.
func Write(folder string, options Options) (*Scaffold, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(options.Name, strings.Trim(notInNames.ReplaceAllString(strings.ToLower(filepath.Base(absolute)), "-"), "-_"))
	if err := skill.CheckName(name); err != nil {
		return nil, fmt.Errorf("give the skill a name with --name: %w", err)
	}
	if err := skill.CheckNamespace(options.Namespace); err != nil {
		return nil, err
	}
	from := path.Join("templates", string(options.Kind))
	entries, err := templates.ReadDir(from)
	if err != nil || options.Kind == "" {
		return nil, fmt.Errorf("%q is not a kind of skill: give instructions, script or endpoint", options.Kind)
	}
	made := &Scaffold{Name: name, Kind: options.Kind, Next: nextSteps(folder, options)}
	for _, entry := range entries {
		made.Files = append(made.Files, entry.Name())
	}
	if err := prepareFolder(folder, made.Files); err != nil {
		return nil, err
	}
	fill := strings.NewReplacer("{{name}}", name, "{{namespace}}", options.Namespace)
	for _, file := range made.Files {
		text, err := templates.ReadFile(path.Join(from, file))
		if err == nil {
			err = create(filepath.Join(folder, file), fill.Replace(string(text)))
		}
		if err != nil {
			return nil, err
		}
	}
	return made, nil
}

func prepareFolder(folder string, files []string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil { //nolint:gosec // source code, under the user's umask
		return err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		taken := slices.ContainsFunc(files, func(file string) bool { return strings.EqualFold(file, entry.Name()) })
		if taken || skillfile.IsSkill([]string{entry.Name()}) {
			return fmt.Errorf("%s is there already, so nothing was written: give another folder", filepath.Join(folder, entry.Name()))
		}
	}
	return err
}

func create(name, text string) error {
	mode := fs.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func nextSteps(folder string, options Options) []string {
	if options.Kind == api.KindEndpoint {
		return []string{"python3 " + quote(filepath.Join(folder, "server.py")) + " &", "skillshub publish " + quote(folder)}
	}
	publish := "skillshub publish " + quote(folder) + " --namespace " + options.Namespace
	if options.Kind == api.KindScript {
		return []string{"skillshub run " + quote(folder) + ` --params '{"text": "to be or not"}'`, publish}
	}
	return []string{publish}
}

func quote(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if shellSafe.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
