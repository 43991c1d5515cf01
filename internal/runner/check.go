package runner

import (
	"context"
	"regexp"
	"strings"
	"time"

	"skillshub/api"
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
	result, err := r.execute(ctx, s, job)
	switch {
	case err != nil:
		return err
	case result.Stopped != "":
		return notStarted(api.CauseBadEntry, "reading %s was stopped at the limit %q, after %s",
			s.command.entry, result.Stopped, time.Since(s.began).Round(time.Millisecond))
	case result.ExitCode != 0:
		complaint := nodeTrailer.ReplaceAllString(tail(result.Stderr, stderrBytesLogged), "")
		return notStarted(api.CauseBadEntry, "%s", ends(strings.Join(strings.Fields(complaint), " "), maxComplaint))
	}
	return nil
}

// ends shortens a text in its middle. A complaint has the place first and the cause last, and may quote a long line between.
func ends(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
	}
	return text
}
