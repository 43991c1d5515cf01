package skillfile

import (
	"errors"
	"regexp"
	"strconv"

	"skillshub/api"
)

// maxNotes keeps an answer small however much is wrong.
const maxNotes = 100

// linePrefix is how package document places a fault.
var linePrefix = regexp.MustCompile(`^line (\d+)(?:, column \d+)?: `)

// place is a line of a file, or with line 0 the whole file. An option has no file.
type place struct {
	file string
	line int
}

// notes collects what reading a package turns up.
type notes struct{ faults, warnings []api.Fault }

func (n *notes) refuse(at place, code, format string, args ...any) {
	n.faults = note(n.faults, at, api.Faultf("", code, format, args...))
}

func (n *notes) warn(at place, code, format string, args ...any) {
	n.warnings = note(n.warnings, at, api.Faultf("", code, format, args...))
}

func note(list []api.Fault, at place, fault api.Fault) []api.Fault {
	if len(list) == maxNotes {
		return list
	}
	fault.File, fault.Line = at.file, at.line
	return append(list, fault)
}

// adopt takes over the faults of a refusal by package document.
func (n *notes) adopt(at place, err error) {
	for _, fault := range faultsOf(err) {
		here := at
		if match := linePrefix.FindStringSubmatch(fault.Message); match != nil {
			here.line, _ = strconv.Atoi(match[1])
			fault.Message = fault.Message[len(match[0]):]
		}
		n.faults = note(n.faults, here, fault)
	}
}

func (n *notes) refusal() error { return api.Refuse(api.CodeInvalidPackage, n.faults...) }

func faultsOf(err error) []api.Fault {
	if err == nil {
		return nil
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok && len(problem.Errors) > 0 {
		return problem.Errors
	}
	return []api.Fault{{Code: "unreadable", Message: err.Error()}}
}
