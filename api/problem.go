package api

import (
	"errors"
	"fmt"
	"strings"
)

// Problem is the body of every error reply, in the form of RFC 9457.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
	// Errors lists every fault that was found, so that one edit can fix them all.
	Errors []Fault `json:"errors"`
	// Reason says why a smoke invoke failed, or why a skill was retired.
	Reason string `json:"reason,omitempty"`
	// Successor names the skill that replaces a retired one.
	Successor string `json:"successor,omitempty"`
	RequestID string `json:"request_id,omitempty"`
}

// Fault is one thing that is wrong with an input, or a warning about it.
type Fault struct {
	// Pointer is a JSON Pointer into the body, or "/name" for a URL parameter.
	Pointer string `json:"pointer"`
	Code    string `json:"code"`
	// Message names the value, the rule and the fix.
	Message string `json:"message"`
	// File and Line locate a fault in a package. Line is 0 for a whole file.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Place says where a fault is: its file and line, or else its pointer.
func (f Fault) Place() string {
	switch {
	case f.File == "":
		return f.Pointer
	case f.Line == 0:
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// Problemf makes a problem with the status and title that belong to its code.
func Problemf(code Code, format string, args ...any) *Problem {
	return &Problem{
		Title:  code.Title(),
		Status: code.Status(),
		Code:   code,
		Detail: fmt.Sprintf(format, args...),
		Errors: []Fault{},
	}
}

// Refuse makes a problem from a list of faults, or returns nil if there are none.
func Refuse(code Code, faults ...Fault) error {
	if len(faults) == 0 {
		return nil
	}
	problem := Problemf(code, "%s", faults[0].Message)
	if len(faults) > 1 {
		problem.Detail = fmt.Sprintf("%d faults were found; errors lists each with its fix", len(faults))
	}
	problem.Errors = faults
	return problem
}

// Faultf makes a fault with a formatted message.
func Faultf(pointer, code, format string, args ...any) Fault {
	return Fault{Pointer: pointer, Code: code, Message: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s", p.Code, p.Detail)
	for _, fault := range p.Errors {
		if fault.Message != p.Detail {
			fmt.Fprintf(&text, "\n  %s: %s", fault.Place(), fault.Message)
		}
	}
	return text.String()
}

// CodeOf returns the code of the problem in err's chain, or "" if it holds none.
func CodeOf(err error) Code {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Code
	}
	return ""
}
