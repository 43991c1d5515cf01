package mcp

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
	"skillshub/internal/domain/limits"
	"skillshub/internal/format/jsonyaml"
)

const (
	// maxEnvelopeCost fits a message of the largest size, unless it is dense.
	maxEnvelopeCost = 2 * maxMessage
	// sdkDecodes is about how many times the SDK decodes a message.
	sdkDecodes = 4
	// maxExactID is where float64, as which the SDK reads an id, begins to skip whole numbers.
	maxExactID = 1 << 53
)

// message is one JSON-RPC message. The SDK decodes what it is given into maps and float64, so it is given neither a
// tool's arguments nor an id that it would round.
type message struct {
	// id is absent in a notification, and if it is invalid.
	id           jsonyaml.Value
	method, tool string
	arguments    jsonyaml.Value
	// envelope is the rest, for the SDK.
	envelope jsonyaml.Value
}

// parseMessage returns the id, if it could be read, even with an error.
func parseMessage(text jsonyaml.Value) (message, error) {
	if !text.IsObject() {
		return message{}, errInvalid("a JSON-RPC message is an object: send one with jsonrpc, id and method")
	}
	m := message{envelope: text}
	var params jsonyaml.Value
	for name, value := range text.Members() {
		switch name {
		case "id":
			m.id = value
		case "method":
			m.method = value.Str()
		case "params":
			params = value
		}
	}
	if m.id.Exists() && !m.id.IsString() && !m.id.IsNumber() {
		return message{}, errInvalid("the id is %.70s: give a string or a whole number, or leave it out of a notification", m.id)
	}
	if m.method == "tools/call" {
		if m.arguments = params.Get("arguments"); m.arguments.Exists() {
			params = params.With("arguments", "{}")
			m.envelope = text.With("params", params)
		}
		m.tool = params.Get("name").Str()
	}
	if m.idWouldBeRounded() {
		m.envelope = m.envelope.With("id", "0")
	}
	return m, m.checkEnvelope()
}

func (m message) checkEnvelope() error {
	switch envelope := jsontext.Value(m.envelope); {
	case limits.DecodeCost(envelope) > maxEnvelopeCost:
		return api.Problemf(api.CodeTooLarge, "the message has too many values outside a tool's arguments: keep _meta and the rest small")
	case !envelope.IsValid(jsontext.AllowInvalidUTF8(true)):
		// The SDK might read the other one.
		return errInvalid("an object in the message gives the same key more than once: keep one of each")
	}
	return nil
}

func (m message) idWouldBeRounded() bool {
	whole, err := strconv.ParseInt(string(m.id), 10, 64)
	return m.id.IsNumber() && (err != nil || whole > maxExactID || whole < -maxExactID)
}

// decodeCost leaves out a call's params, for which the gateway reserves memory itself.
func (m message) decodeCost() int64 {
	cost := sdkDecodes * limits.DecodeCost([]byte(m.envelope))
	if !m.callsTypedTool() {
		cost += limits.DecodeCost([]byte(m.arguments.Without("params")))
	}
	return cost
}

// callsTypedTool goes by the name alone: every skill's tool name has "__", and none of the hub's own has.
func (m message) callsTypedTool() bool { return strings.Contains(m.tool, "__") }

// waitsForSkill reports whether a slow skill can hold up the answer.
func (m message) waitsForSkill() bool {
	return m.tool == "invoke_skill" || m.tool == "get_task" || m.callsTypedTool()
}

// scope is what the caller needs whatever the arguments are, or "" if an anonymous caller may send the message.
func (m message) scope() api.Scope {
	switch {
	case m.tool == "invoke_skill", m.callsTypedTool():
		return api.ScopeInvoke
	case m.tool == "get_task":
		return api.ScopeRead
	}
	return ""
}

// errInvalid is JSON-RPC's Invalid Request.
func errInvalid(format string, args ...any) error {
	problem := api.Problemf(api.CodeInvalidRequest, format, args...)
	problem.Status = http.StatusBadRequest
	return problem
}
