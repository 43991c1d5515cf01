// Package protocol holds what the transports of skills that speak the hub's invoke
// protocol share: encoding a request, reading a reply, and the smoke test.
package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/jsonyaml"
)

// Encode returns a request as one line of JSON. HTML is not escaped, because that
// could make params that are within the size limit six times larger.
func Encode(request any) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(request); err != nil {
		return nil, fmt.Errorf("encode the invoke request: %w", err)
	}
	return body.Bytes(), nil
}

// ReadEnvelope parses a skill's reply. It drops the parsers' own errors, because they quote their input.
func ReadEnvelope(body []byte) (api.Envelope, error) {
	var envelope api.Envelope
	if len(body) > outbound.MaxReplyBytes {
		return envelope, errors.New("its reply is over the limit of 4 MiB; return less, or a link")
	}
	body, err := jsonyaml.JSON(body)
	if err != nil {
		return envelope, errors.New(`its reply must be one JSON value in UTF-8, at most 64 deep, with no \u0000 or repeated key`)
	}
	if err := jsonv2.Unmarshal(body, &envelope); err != nil {
		if mistyped, ok := errors.AsType[*jsonv2.SemanticError](err); ok && mistyped.JSONPointer != "" {
			return envelope, fmt.Errorf("%q in its reply has the wrong type; progress is a number, and the other fields but result are strings",
				mistyped.JSONPointer.LastToken())
		}
		return envelope, errors.New(`its reply must be an object, such as {"status": "ok", "result": {}}`)
	}
	return envelope, checkEnvelope(envelope)
}

func checkEnvelope(envelope api.Envelope) error {
	switch envelope.Status {
	case api.StatusOK:
		if envelope.Result == nil {
			return errors.New(`a reply with status "ok" needs a "result"`)
		}
	case api.StatusError:
		if envelope.Code == "" {
			return errors.New(`a reply with status "error" needs a "code", such as INVALID_PARAM`)
		}
	case api.StatusInProgress, api.StatusTimeout:
	default:
		return errors.New(`its reply needs a "status" of "ok", "error", "timeout" or "in_progress"`)
	}
	return nil
}
