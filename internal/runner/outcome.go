package runner

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"skillshub/api"
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/format/jsonyaml"
)

const (
	// How many of the last bytes of stderr go to the log, and to a publisher.
	stderrBytesLogged = 4 << 10
	stderrBytesShown  = 200
	shownFaults       = 5
)

// Outcome is how a call ended.
type Outcome struct {
	Envelope   api.Envelope
	HTTPStatus int
	// Stderr is the end of what the script wrote there.
	Stderr string
	// kind is the label under which it is counted.
	kind string
}

func invalidParams(faults []api.Fault) Outcome {
	var messages []string
	for _, fault := range faults[:min(len(faults), shownFaults)] {
		messages = append(messages, fault.Pointer+": "+fault.Message)
	}
	return Outcome{
		kind: "invalid_param", HTTPStatus: http.StatusBadRequest,
		Envelope: api.Envelope{Status: api.StatusError, Code: string(api.CodeInvalidParam), Message: strings.Join(messages, "; ")},
	}
}

func failed(kind, format string, args ...any) Outcome {
	return Outcome{
		kind: kind, HTTPStatus: http.StatusInternalServerError,
		Envelope: api.Envelope{Status: api.StatusError, Code: string(api.CodeInternal), Message: fmt.Sprintf(format, args...)},
	}
}

// outcomeOf turns a script's run into an envelope. Only one for the script's owners includes any stderr.
func outcomeOf(result sandbox.Result, limits sandbox.Limits, forOwners bool) Outcome {
	outcome := classify(result, limits)
	outcome.Stderr = tail(result.Stderr, stderrBytesLogged)
	switch {
	case outcome.HTTPStatus == http.StatusOK || outcome.Stderr == "":
	case forOwners:
		outcome.Envelope.Message += "; its stderr ends: " + tail(result.Stderr, stderrBytesShown)
	default:
		outcome.Envelope.Message += "; the runner's log has its stderr, under the request id"
	}
	return outcome
}

func classify(result sandbox.Result, limits sandbox.Limits) Outcome {
	switch stopped := string(result.Stopped); result.Stopped {
	case "":
	case sandbox.Timeout:
		return Outcome{kind: stopped, HTTPStatus: http.StatusGatewayTimeout, Envelope: api.Envelope{
			Status: api.StatusTimeout, Code: string(api.CodeSkillTimeout),
			Message: fmt.Sprintf("the script was stopped after %.3g seconds; answer sooner, or raise timeout", limits.Timeout.Seconds()),
		}}
	case sandbox.Memory:
		return failed(stopped, "the script was stopped at its limit of %d MiB of memory", limits.MemoryBytes>>20)
	case sandbox.Processes:
		return failed(stopped, "the script was stopped at its limit of %d processes and threads", limits.Processes)
	case sandbox.Output:
		return failed(stopped, "the script was stopped at its limit of %d bytes of output; return less, or a link", limits.OutputBytes)
	case sandbox.Disk:
		return failed(stopped, "the script was stopped at its limit of %d MiB of files in its working folder", limits.DiskBytes>>20)
	}

	envelope, err := readReply(result.Stdout)
	switch {
	// Many scripts report an error and then exit with 1. Their own code says more.
	case result.ExitCode != 0 && (err != nil || envelope.Status == api.StatusOK):
		return failed("crashed", "the script exited with code %d", result.ExitCode)
	case err != nil:
		return failed("bad_output", "%v", err)
	case envelope.Status == api.StatusOK:
		return Outcome{kind: "ok", HTTPStatus: http.StatusOK, Envelope: envelope}
	}
	return Outcome{kind: "error", HTTPStatus: http.StatusOK, Envelope: envelope}
}

// readReply parses stdout, and keeps only the fields that a script may set. Its errors never quote the output.
func readReply(stdout []byte) (api.Envelope, error) {
	var e api.Envelope
	if len(bytes.TrimSpace(stdout)) == 0 {
		return e, errors.New("the script wrote nothing on stdout; write the envelope there or, in Python, define run(params)")
	}
	compact, err := jsonyaml.JSON(stdout)
	if err != nil || jsonv2.Unmarshal(compact, &e) != nil {
		return e, errors.New(`the script's stdout is not one JSON envelope, such as {"status": "ok", "result": {}}; write all else to stderr`)
	}
	switch {
	case e.Status == api.StatusOK && e.Result != nil, e.Status == api.StatusError && e.Code != "", e.Status == api.StatusTimeout:
		return api.Envelope{Status: e.Status, Result: e.Result, Code: e.Code, Message: e.Message}, nil
	case e.Status == api.StatusInProgress:
		return e, errors.New(`the script answered "in_progress", but nothing of it outlives its call; finish the work, or make it an endpoint`)
	}
	return e, errors.New(`the script's envelope needs "status": "ok" and a "result", or "status": "error" and a "code"`)
}

func tail(text []byte, maxBytes int) string {
	text = bytes.TrimSpace(text)
	// An envelope may hold neither a NUL nor half a character.
	return strings.ReplaceAll(strings.ToValidUTF8(string(text[max(0, len(text)-maxBytes):]), ""), "\x00", "")
}
