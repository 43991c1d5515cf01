package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"skillshub/api"
)

// Codes for the errors that arise here and not in a hub.
const (
	codeUsage  api.Code = "USAGE"
	codeFailed api.Code = "FAILED"
)

// rawControls matches the control characters that encoding/json does not escape, and that a terminal would act on.
var rawControls = regexp.MustCompile(`[\x7f-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// Output is where a command writes.
type Output struct {
	Stdout, Stderr io.Writer

	json bool
	// err is the first failed write of a result. It fails the command.
	err error
}

type formatFlags struct {
	JSON jsonFlag `env:"-" help:"Print JSON, errors included."`
}

type jsonFlag bool

// AfterApply is called by kong when the flag is given.
func (f jsonFlag) AfterApply(out *Output) error {
	out.json = bool(f)
	return nil
}

// result prints value as JSON, or calls forPeople to describe it.
func (o *Output) result(value any, forPeople func()) {
	if !o.json {
		forPeople()
		return
	}
	o.printJSON(value)
}

// finish ends a command: it returns err if the request failed, and otherwise prints the result.
func (o *Output) finish(value any, err error, forPeople func()) error {
	if err == nil {
		o.result(value, forPeople)
	}
	return err
}

func (o *Output) printJSON(value any) {
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	o.err = cmp.Or(o.err, encoder.Encode(value))
	o.write(rawControls.ReplaceAllStringFunc(document.String(), func(control string) string {
		return fmt.Sprintf(`\u%04x`, []rune(control)[0])
	}))
}

func (o *Output) write(text string) {
	_, err := io.WriteString(o.Stdout, text)
	o.err = cmp.Or(o.err, err)
}

// line prints one line of a result.
func (o *Output) line(format string, args ...any) {
	o.write(sanitize(fmt.Sprintf(format, args...)) + "\n")
}

// note prints one line on stderr, apart from the result.
func (o *Output) note(format string, args ...any) {
	_, _ = fmt.Fprintln(o.Stderr, sanitize(fmt.Sprintf(format, args...)))
}

func (o *Output) fail(err error) {
	o.result(asProblem(err), func() {
		if api.CodeOf(err) != "" {
			subject := "skillshub"
			if inFile, ok := errors.AsType[fileError](err); ok {
				subject += ": " + inFile.file
			}
			o.printProblem(subject, asProblem(err))
			return
		}
		for line := range strings.SplitSeq("skillshub: "+err.Error(), "\n") {
			o.note("%s", line)
		}
	})
}

// fileError is an error in a file's content.
type fileError struct {
	file  string
	cause error
}

func (e fileError) Error() string { return e.file + ": " + e.cause.Error() }

func (e fileError) Unwrap() error { return e.cause }

// about names the file that err is about. It returns nil for nil.
func about(file string, err error) error {
	if err == nil {
		return nil
	}
	return fileError{file, err}
}

// printProblem prints a problem and all its faults, headed by what it is about.
func (o *Output) printProblem(subject string, problem *api.Problem) {
	if problem.Code != codeFailed {
		subject += ": " + string(problem.Code)
	}
	summary := problem.Detail
	if len(problem.Errors) > 1 || (len(problem.Errors) == 1 && problem.Errors[0].Message == summary) {
		summary = problem.Title
	}
	o.note("%s: %s", subject, inCommandTerms.Replace(summary))
	for _, fault := range problem.Errors {
		o.note("  %s", formatFault(fault))
	}
	if problem.Reason != "" {
		o.note("  reason: %s", problem.Reason)
	}
	if problem.Successor != "" {
		o.note("  successor: %s", problem.Successor)
	}
	if problem.Code == api.CodeUnauthorized {
		o.note("  give a token with --token or SKILLSHUB_TOKEN")
	}
	switch {
	case problem.Code != api.CodeInternal || problem.RequestID == "":
	case problem.Status == http.StatusInternalServerError:
		o.note("  the hub's log has the cause under request %s", problem.RequestID)
	default: // the skill failed, and the hub's log knows nothing of the cause
		o.note("  request id: %s", problem.RequestID)
	}
}

// inCommandTerms rewords the hub's advice, which is written for the API.
var inCommandTerms = strings.NewReplacer(
	"DELETE its /yank", "run 'skillshub yank --undo'",
	"PUT its skill's /rollout with 100", "run 'skillshub rollout --percent 100'",
	"PUT its skill's /rollout", "run 'skillshub rollout'",
	"PUT its /endpoint", "run 'skillshub move'",
	"publish into it, or PUT it, to make it", "publish into it, or run 'skillshub namespace set', to make it",
	"PUT it to make it", "run 'skillshub namespace set' to make it",
	"search /v1/skills/discover", "search with 'skillshub discover'",
	"its /versions lists", "'skillshub versions' lists",
	"GET /v1/schedules", "'skillshub schedule list'",
	"GET /v1/hooks", "'skillshub hook list'",
	"GET /v1/approvals", "'skillshub approval list'",
	"DELETE the rollout", "pass --abort",
	"send the same manifest with ?promote=true", "publish it again with --promote",
)

func (o *Output) warn(warnings []api.Fault) {
	for _, warning := range warnings {
		o.note("  warning: %s", formatFault(warning))
	}
}

func (o *Output) findings(findings []api.Finding) {
	for _, finding := range findings {
		o.note("  %s: %s: %s (%s)", finding.Severity, placeOf(finding), finding.Message, finding.Rule)
	}
}

func placeOf(finding api.Finding) string {
	return api.Fault{File: finding.File, Line: finding.Line}.Place()
}

func formatFault(fault api.Fault) string {
	if fault.Place() == "" {
		return inCommandTerms.Replace(fault.Message)
	}
	return fault.Place() + ": " + inCommandTerms.Replace(fault.Message)
}

// asProblem gives every error one shape, so that programs need one parser.
func asProblem(err error) *api.Problem {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem
	}
	problem := &api.Problem{Code: codeFailed, Title: "The command failed", Detail: err.Error(), Errors: []api.Fault{}}
	if errors.As(err, &usageError{}) {
		problem.Code, problem.Title = codeUsage, "The command line cannot be read"
	}
	return problem
}
