package runner

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
)

const maxShebang = 512

var (
	// systemRoots hold the programs that every sandbox can see.
	systemRoots = []string{"/usr/local", "/usr", "/"}
	byExtension = map[string]string{".py": "python3", ".sh": "sh", ".js": "node", ".mjs": "node", ".cjs": "node"}
	python      = regexp.MustCompile(`^(python|pypy)[\d.]*$`)
)

// A command is an entry, and the interpreter that reads it.
type command struct {
	// interpreter is the program's path, and the arguments from the entry's shebang.
	interpreter []string
	entry       string
}

func (c command) program() string { return path.Base(c.interpreter[0]) }

func (c command) isPython() bool { return python.MatchString(c.program()) }

// with returns the command line that has these arguments before the entry.
func (c command) with(arguments ...string) []string {
	return slices.Concat(c.interpreter, arguments, []string{"$SKILL_DIR/" + c.entry})
}

// toRun returns the command line that answers a call.
func (c command) toRun(hook *api.ScriptHook) []string {
	switch {
	case !c.isPython():
		return c.with()
	case hook != nil && hook.Function != "":
		return c.with(pythonArguments(pythonHook)...)
	}
	return c.with(pythonArguments(pythonLaunch)...)
}

// commandFor finds the interpreter for an entry of the package in folder.
func (r *Runner) commandFor(folder, entry string, unconfined bool) (command, error) {
	entry = path.Clean(entry)
	head, err := readHead(folder, entry)
	if err != nil {
		return command{}, notStarted(api.CauseUnable, "the package has no file %.200q; name one in entry", entry)
	}
	words := shebang(head)
	if len(words) == 0 {
		words = strings.Fields(byExtension[strings.ToLower(path.Ext(entry))])
	}
	if len(words) == 0 {
		return command{}, notStarted(api.CauseUnable,
			"it cannot tell what runs %.200q; end the name in .py, .sh or .js, or begin the file with #!", entry)
	}
	name := path.Base(words[0])
	if name == "python" {
		name = "python3"
	}
	if words[0] = r.findProgram(name, unconfined); words[0] == "" {
		return command{}, notStarted(api.CauseUnable,
			"%.70q, which runs %.200q, is not installed under /usr; install it on the runner, or give its --runtime", name, entry)
	}
	return command{words, entry}, nil
}

func readHead(folder, entry string) ([]byte, error) {
	file, err := os.OpenInRoot(folder, entry)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxShebang))
}

// shebang returns the interpreter that a file names and its arguments, without any "env" before them.
func shebang(head []byte) []string {
	line, _, _ := bytes.Cut(bytes.TrimPrefix(head, []byte("\uFEFF")), []byte("\n"))
	rest, ok := strings.CutPrefix(string(line), "#!")
	words := strings.Fields(rest)
	if !ok || len(words) == 0 {
		return nil
	}
	if path.Base(words[0]) == "env" {
		if words = words[1:]; len(words) > 0 && words[0] == "-S" {
			words = words[1:]
		}
	}
	return words
}

// findProgram searches by name only, because the path in a shebang is the one on the author's machine.
func (r *Runner) findProgram(name string, unconfined bool) string {
	for _, root := range slices.Concat(r.options.Runtimes, systemRoots) {
		if found, err := exec.LookPath(filepath.Join(root, "bin", name)); err == nil {
			return found
		}
	}
	if found, err := exec.LookPath(name); err == nil && unconfined {
		return found
	}
	return ""
}
