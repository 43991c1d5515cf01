package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/sandbox"
)

const maxComplaint = 600

var (
	// parseOnly holds the arguments with which each interpreter reads a file and runs none of it.
	parseOnly = map[string][]string{
		"sh": {"-n"}, "dash": {"-n"}, "node": {"--check"},
		// A script may turn extglob on itself, which -n would not run.
		"bash": {"-O", "extglob", "-n"},
	}
	// nodeTrailer is Node's own stack and version, after the error.
	nodeTrailer = regexp.MustCompile(`(?s)\n\s+at .*`)
)

// toCheck returns the command line that fails if the entry cannot work, or nil for an interpreter that has none.
func (c command) toCheck() []string {
	if c.isPython() {
		return c.with(pythonArguments(pythonImports + pythonCheck)...)
	} else if arguments, known := parseOnly[c.program()]; known {
		return c.with(arguments...)
	}
	return nil
}

// checkEntry refuses an entry that its interpreter cannot load. A shebang's arguments can run code, so it
// needs the sandbox as a call does. Without one it checks nothing: a script must be published before it can be trusted.
func (r *Runner) checkEntry(ctx context.Context, s readyCall) error {
	line := s.command.toCheck()
	if line == nil || r.sandbox.Unavailable() != nil {
		return nil //nolint:nilerr // see above
	}
	job, err := r.job(s.Call, s.manifest)
	if err != nil {
		return err
	}
	job.Command, job.Stdin = line, nil
	complaint, err := r.complaint(ctx, s, job)
	if err == nil && complaint == "" && s.command.nodeGuessesFormat() {
		complaint, err = r.moduleComplaint(ctx, s, job)
	}
	if complaint != "" {
		return notStarted(api.CauseBadEntry, "%s", ends(complaint, maxComplaint))
	}
	return err
}

// complaint runs a check, and returns why it failed, or "" if it passed.
func (r *Runner) complaint(ctx context.Context, s readyCall, job sandbox.Job) (string, error) {
	result, err := r.execute(ctx, s, job)
	switch {
	case err != nil:
		return "", err
	case result.Stopped != "":
		return "", notStarted(api.CauseBadEntry, "reading %s was stopped at the limit %q, after %s",
			s.command.entry, result.Stopped, time.Since(s.began).Round(time.Millisecond))
	case result.ExitCode != 0:
		words := strings.Fields(nodeTrailer.ReplaceAllString(tail(result.Stderr, stderrBytesLogged), ""))
		return cmp.Or(strings.Join(words, " "), fmt.Sprintf("the check exited with code %d", result.ExitCode)), nil
	}
	return "", nil
}

// nodeGuessesFormat is false for a shebang with arguments, which may name a loader for another syntax.
func (c command) nodeGuessesFormat() bool {
	extension := path.Ext(c.entry)
	return c.program() == "node" && len(c.interpreter) == 1 && (extension == ".js" || extension == "")
}

// moduleComplaint covers a gap in node --check, which passes any file that it guesses is an ES module.
// CommonJS allows syntax that a module does not, so the entry must fail as both.
func (r *Runner) moduleComplaint(ctx context.Context, s readyCall, job sandbox.Job) (string, error) {
	source, err := os.ReadFile(filepath.Join(s.folder, s.command.entry))
	if err != nil {
		return "", notStarted(api.CauseUnable, "it cannot read its copy of %.200q; try again", s.command.entry)
	}
	job.Stdin = bytes.TrimPrefix(source, []byte("\uFEFF"))
	var complaint string
	for _, format := range []string{"commonjs", "module"} {
		job.Command = []string{s.command.interpreter[0], "--input-type=" + format, "--check"}
		if complaint, err = r.complaint(ctx, s, job); complaint == "" {
			return "", err
		}
	}
	return strings.Replace(complaint, "[stdin]", s.command.entry, 1), nil
}

// ends shortens a text in its middle. A complaint has the place first and the cause last, and may quote a long line between.
func ends(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
	}
	return text
}
