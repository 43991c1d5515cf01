package bridge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"skillshub/internal/format/jsonyaml"
)

// JSON-RPC's error codes.
const (
	codeInvalidRequest = -32600
	codeMethodNotFound = -32601
	codeInternal       = -32603
)

// message is a JSON-RPC request, notification or answer.
type message struct {
	// line is the whole message, with no line break.
	line   string
	id     jsonyaml.Value
	method string
	// succeeded is true for an answer that has a result.
	succeeded bool
}

func parseMessage(data []byte) (m message, valid bool) {
	var compact bytes.Buffer
	if json.Compact(&compact, data) != nil {
		return m, false
	}
	m.line = compact.String()
	// A server's log line may be JSON with a request's id, so an id alone does not make an answer.
	isAnswer := false
	for name, value := range jsonyaml.Value(m.line).Members() {
		switch name {
		case "id":
			m.id = value
		case "method":
			m.method = value.Str()
		case "result":
			m.succeeded, isAnswer = !value.IsNull(), true
		case "jsonrpc":
			isAnswer = true
		}
	}
	hasID := m.id.IsString() || m.id.IsNumber()
	if m.method == "" {
		return m, hasID && isAnswer
	}
	return m, hasID || !m.id.Exists()
}

func (m message) isRequest() bool { return m.method != "" && m.id.Exists() }

// key is equal for a request and its answer, even if the server spells the id another way.
func (m message) key() any {
	if m.id.IsString() {
		return m.id.Str()
	}
	return m.id.Float()
}

func errorAnswer(id jsonyaml.Value, code int, text string) message {
	const format = `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`
	return message{line: fmt.Sprintf(format, cmp.Or(id, "null"), code, jsonyaml.Quote(text))}
}

// answerForClient answers a request of the server's in the client's place.
func answerForClient(request message) message {
	if request.method == "ping" {
		return message{line: `{"jsonrpc":"2.0","id":` + string(request.id) + `,"result":{}}`}
	}
	return errorAnswer(request.id, codeMethodNotFound, "the bridge passes no requests to the client")
}
