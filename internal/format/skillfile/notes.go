package skillfile

import (
	"errors"
	"regexp"
	"strconv"

	"skillshub/api"
)

// maxNotes limits the faults, and the warnings, in one reply.
const maxNotes = 100

// linePrefix matches the position at the start of a message from jsonyaml.
var linePrefix = regexp.MustCompile(`^line (\d+)(?:, column \d+)?: `)

// place is a line of a file, or with line 0 the whole file. An option has no file.
type place struct {
	file string
	line int
}

// notes collects a package's faults and warnings.
type notes struct{ faults, warnings []api.Fault }

func (n *notes) refuse(at place, code, format string, args ...any) {
	n.faults = appendAt(n.faults, at, api.Faultf("", code, format, args...))
}

func (n *notes) warn(at place, code, format string, args ...any) {
	n.warnings = appendAt(n.warnings, at, api.Faultf("", code, format, args...))
}

func appendAt(list []api.Fault, at place, fault api.Fault) []api.Fault {
	if len(list) == maxNotes {
		return list
	}
	fault.File, fault.Line = at.file, at.line
	return append(list, fault)
}

// addFaults adds the faults of an error from jsonyaml, moving each line number from the message to Line.
func (n *notes) addFaults(at place, err error) {
	for _, fault := range faultsOf(err) {
		here := at
		if match := linePrefix.FindStringSubmatch(fault.Message); match != nil {
			here.line, _ = strconv.Atoi(match[1])
			fault.Message = fault.Message[len(match[0]):]
		}
		n.faults = appendAt(n.faults, here, fault)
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
