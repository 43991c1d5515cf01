package rest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-chi/chi/v5"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/server/front"
)

// maxBody is the limit for every body but a manifest or an invoke.
const maxBody = 1 << 20

// call is one request and the state of its reply.
type call struct {
	*http.Request
	w http.ResponseWriter
	// ctx carries the request's id for the log.
	ctx    context.Context
	id     string
	caller access.Caller
	// status is the HTTP status of a successful reply.
	status int
	// mount is empty for a REST route.
	mount *front.Mount
	admission
}

func (c *call) pathParam(name string) string { return chi.URLParam(c.Request, name) }

func (c *call) skill() skill.ID {
	return skill.ID{Namespace: c.pathParam("namespace"), Name: c.pathParam("name")}
}

// peek returns the body's first bytes without consuming them.
func (c *call) peek() []byte {
	const magicLength = 4
	buffered := bufio.NewReaderSize(c.Body, magicLength)
	head, _ := buffered.Peek(magicLength) // the next read meets the same error
	c.Body = io.NopCloser(buffered)
	return head
}

// jsonBody is body for JSON that is decoded whole. It reserves the memory for that.
func (c *call) jsonBody(what string, limit int64) ([]byte, error) {
	data, err := c.body(what, limit)
	if err != nil {
		return nil, err
	}
	return data, c.ReserveDecoding(limits.DecodeCost(data))
}

// body reads the whole body, whatever its Content-Type claims.
func (c *call) body(what string, limit int64) ([]byte, error) {
	tooLarge := func() error {
		return api.Refuse(api.CodeTooLarge, api.Faultf("", "too_large", "the %s is over the limit of %s: send less", what, size(limit)))
	}
	if c.ContentLength > limit {
		return nil, tooLarge()
	}
	data, err := io.ReadAll(http.MaxBytesReader(c.w, c.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge()
	} else if api.CodeOf(err) != "" {
		return nil, err
	} else if err != nil {
		return nil, api.Problemf(api.CodeMalformed, "the %s did not arrive whole: send it again", what)
	}
	return data, nil
}

func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

// decode reads a JSON body, and the URL's parameters.
func (c *call) decode(into any, params ...param) error {
	if err := c.readQuery(params...); err != nil {
		return err
	}
	data, err := c.jsonBody("body", maxBody)
	if err != nil {
		return err
	}
	return jsonyaml.Decode(data, into)
}

// decodeOptional is decode for a body that may be left out.
func (c *call) decodeOptional(into any) error {
	if c.ContentLength == 0 {
		return c.readQuery()
	}
	return c.decode(into)
}
