package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/openapi"
	"skillshub/internal/transport"
)

// quotedBytes is how much of a refusal's body the caller gets.
const quotedBytes = 4 << 10

func readReply(response *outbound.Response, identity outbound.Identity) (transport.Reply, error) {
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests:
		return transport.RateLimited(response.Response), nil
	// A 304 answers the caller's own If-None-Match, so it says nothing against the service.
	case status == http.StatusNotModified, status/100 == 4 && status != http.StatusUnauthorized && status != http.StatusForbidden:
		// It is read past the cut, so that the cut cannot leave half of a credential.
		body, _ := io.ReadAll(io.LimitReader(response.Body, 4*quotedBytes)) // the status is answer enough
		text := identity.Redact(string(body))
		text = strings.ReplaceAll(strings.ToValidUTF8(text[:min(len(text), quotedBytes)], ""), "\x00", "")
		reply := transport.Refusal(api.CodeUpstreamRefused, cmp.Or(strings.TrimSpace(text), fmt.Sprintf("the service answered HTTP %d", status)))
		reply.UpstreamStatus = status
		return reply, nil
	case status/100 != 2:
		return transport.Reply{}, transport.StatusFailure(status)
	}
	body, err := response.ReadAll()
	if err != nil {
		return transport.Reply{}, err
	} else if len(body) > outbound.MaxReplyBytes {
		return transport.Reply{}, outbound.TooLarge(outbound.MaxReplyBytes)
	}
	reply := transport.Reply{Envelope: api.Envelope{Status: api.StatusOK}, HTTPStatus: http.StatusOK}
	reply.Result, reply.Content = result(response.Header.Get("Content-Type"), body)
	reply.Result = identity.RedactResult(reply.Result)
	return reply, nil
}

// result turns a successful reply's body into a result object and, if it is binary, a content block.
func result(contentType string, body []byte) (result, content json.RawMessage) {
	if len(body) == 0 {
		return json.RawMessage("{}"), nil
	}
	if contentType == "" || openapi.IsJSON(contentType) {
		if object, ok := transport.AsResult(bytes.TrimPrefix(body, []byte("\xEF\xBB\xBF"))); ok {
			return object, nil
		}
	}
	mediaType, parameters, _ := mime.ParseMediaType(cmp.Or(contentType, http.DetectContentType(body)))
	// Every value here is a string, a number or bytes, so it always encodes.
	if openapi.IsText(mediaType) {
		if encoding, err := htmlindex.Get(parameters["charset"]); err == nil {
			body, _ = encoding.NewDecoder().Bytes(body) // a decoder replaces what it cannot read
		}
		result, _ = json.Marshal(map[string]string{"text": string(body)})
		return result, nil
	}
	mediaType = cmp.Or(mediaType, "application/octet-stream")
	block := map[string]any{"type": "resource", "resource": map[string]any{"uri": "skillshub://reply", "mimeType": mediaType, "blob": body}}
	if family, _, _ := strings.Cut(mediaType, "/"); family == "image" || family == "audio" {
		block = map[string]any{"type": family, "mimeType": mediaType, "data": body}
	}
	result, _ = json.Marshal(map[string]any{"content_type": mediaType, "size": len(body)})
	content, _ = json.Marshal([]any{block})
	return result, content
}
