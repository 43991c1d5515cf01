package mcp

import (
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"skillshub/internal/adapter/logging"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/server/front"
)

const (
	// lastWithBatches is the last revision that has batches. It is also the revision of a client that names none.
	lastWithBatches = "2025-03-26"
	maxBatch        = 100
)

// serveBatch answers the messages one after another, and writes each response as it comes. So a batch takes no more
// memory, and makes no more calls at once, than one request does.
func (t *transport) serveBatch(w http.ResponseWriter, r *http.Request, batch jsonyaml.Value) error {
	if revision := r.Header.Get("Mcp-Protocol-Version"); revision > lastWithBatches {
		return errInvalid("revision %.20q of the protocol has no batches: send one message in each request", revision)
	}
	var items []jsonyaml.Value
	for _, item := range batch.Children() {
		if items = append(items, item); len(items) > maxBatch {
			return errInvalid("the batch has over %d messages: split it", maxBatch)
		}
	}
	if len(items) == 0 {
		return errInvalid("the batch is empty: send at least one message")
	}

	w.Header().Set("Content-Type", "application/json")
	separator := "["
	for i, item := range items {
		if r.Context().Err() != nil {
			break
		}
		if response := t.answerInBatch(r, item, i == 0); response.Exists() {
			_, _ = io.WriteString(w, separator+string(response)) //nolint:gosec // it is JSON, and is sent as such
			separator = ","
		}
	}
	if separator == "[" {
		w.WriteHeader(http.StatusAccepted)
	} else {
		_, _ = io.WriteString(w, "]")
	}
	return nil
}

// answerInBatch returns the response to a message, or nothing for a notification.
func (t *transport) answerInBatch(r *http.Request, text jsonyaml.Value, first bool) jsonyaml.Value {
	m, err := parseMessage(text)
	if err != nil {
		return errorResponse(m.id, logging.Disclose(r.Context(), t.logger, err))
	}
	reply := newRecorder()
	if m.method == "initialize" {
		err = errInvalid("initialize may not be part of a batch: send it alone")
	} else if !first {
		err = front.AdmissionOf(r.Context()).CountAgain()
	}
	if err == nil {
		err = t.handOver(reply, r, m)
	}
	switch {
	case m.method != "" && !m.id.Exists(), reply.status == http.StatusAccepted:
		return ""
	case err != nil:
		return errorResponse(m.id, logging.Disclose(r.Context(), t.logger, err))
	case reply.isJSON():
		return reply.withID(m.id)
	}
	// The SDK refuses in plain text, which has no place in the array.
	refusal := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: strings.TrimSpace(reply.body.String())}
	if strings.HasSuffix(refusal.Message, " unsupported") {
		refusal.Code = jsonrpc.CodeMethodNotFound
	}
	return encodeError(m.id, refusal)
}
