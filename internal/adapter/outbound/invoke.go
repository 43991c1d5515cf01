package outbound

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

const defaultTimeout = 3 * time.Second

// Call is one invoke of a skill.
type Call struct {
	URL string
	// Version is sent in the Skillshub-Version header.
	Version string
	// Request is the body. Without params it is sent with an empty object.
	Request  api.InvokeRequest
	Header   http.Header
	Identity Identity
	// Timeout runs from the dial to the reply's last byte. Zero means 3 seconds.
	Timeout time.Duration
}

// Reply is a valid envelope, which may report an error of the skill's.
type Reply struct {
	api.Envelope
	HTTPStatus int
}

// Invoke calls a skill once. A valid envelope is a Reply at any HTTP status but
// 401 and 403. Any other outcome is a *Failure, or ctx's own error if the caller
// cancelled; a deadline on ctx counts as a timeout.
func (c *Client) Invoke(ctx context.Context, call Call) (Reply, error) {
	if len(call.Request.Params) == 0 {
		call.Request.Params = json.RawMessage("{}")
	}
	// Escaping HTML could make params that are within the size limit six times larger.
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(call.Request); err != nil {
		return Reply{}, fmt.Errorf("encode the invoke request: %w", err)
	}
	return c.ask(ctx, call, body.Bytes())
}

// Poll is Invoke for a task: it GETs call.URL, and sends no request.
func (c *Client) Poll(ctx context.Context, call Call) (Reply, error) { return c.ask(ctx, call, nil) }

func (c *Client) ask(ctx context.Context, call Call, body []byte) (Reply, error) {
	header := make(http.Header, len(call.Header)+5)
	maps.Copy(header, call.Header)
	if err := call.Identity.Apply(header, "", body); err != nil {
		return Reply{}, err
	}
	if call.Version != "" {
		header.Set(api.HeaderVersion, call.Version)
	}

	status, reply, err := c.exchange(ctx, call.URL, header, body, cmp.Or(call.Timeout, defaultTimeout))
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return Reply{}, statusFailure(status, "")
	}
	if err != nil {
		return Reply{}, err
	}
	envelope, err := readEnvelope(reply)
	if err != nil {
		return Reply{}, statusFailure(status, err.Error())
	}
	envelope.Message = call.Identity.conceal(envelope.Message)
	return Reply{Envelope: envelope, HTTPStatus: status}, nil
}

// readEnvelope drops the parsers' errors, because they quote their input.
func readEnvelope(body []byte) (api.Envelope, error) {
	var envelope api.Envelope
	if len(body) > maxReplyBytes {
		return envelope, errors.New("its reply is over the limit of 4 MiB; return less, or a link")
	}
	body, err := jsonyaml.JSON(body)
	if err != nil {
		return envelope, errors.New(`its reply must be one JSON value in UTF-8, at most 64 deep, with no \u0000 or repeated key`)
	}
	if err := jsonv2.Unmarshal(body, &envelope); err != nil {
		if mistyped, ok := errors.AsType[*jsonv2.SemanticError](err); ok && mistyped.JSONPointer != "" {
			return envelope, fmt.Errorf("%q in its reply has the wrong type; progress is a number, and the other fields but result are strings", mistyped.JSONPointer.LastToken())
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
	case api.StatusInProgress:
		if envelope.TaskID == "" || envelope.ProgressURL == "" {
			return errors.New(`a reply with status "in_progress" needs a "task_id" and a "progress_url"`)
		}
	case api.StatusTimeout:
	default:
		return errors.New(`its reply needs a "status" of "ok", "error", "timeout" or "in_progress"`)
	}
	return nil
}
