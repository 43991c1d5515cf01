package endpoint

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/domain/limits"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/transport"
)

const (
	// maxErrorBody is the largest error body that is read for its reason, and maxReason how many bytes are kept.
	maxErrorBody = 256 << 10
	maxReason    = 1000
)

// readRefusal reads an HTTP error that has no envelope, as a web framework writes one. It reports false unless the
// error is about this one request.
func readRefusal(status int, body []byte, identity outbound.Identity) (transport.Reply, bool) {
	if len(body) > maxErrorBody {
		body = nil
	}
	var document jsonyaml.Value
	if compact, err := jsonyaml.JSON(body); err == nil {
		document = jsonyaml.ValueOf(compact)
	}
	if !isRefusal(status, document) {
		return transport.Reply{}, false
	}
	reason := cmp.Or(reasonIn(document), string(document), plainText(body), fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
	// Redact first, because half a credential would not be recognized.
	reason = limits.Cut(identity.Redact(reason), maxReason)
	envelope := api.Envelope{Status: api.StatusError, Code: string(api.CodeSkillRefused), Message: reason}
	return transport.Reply{Envelope: envelope, HTTPStatus: status, Bare: true}, true
}

func isRefusal(status int, document jsonyaml.Value) bool {
	switch detail := document.Get("detail").Str(); status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusProxyAuthRequired,
		http.StatusRequestTimeout, http.StatusMisdirectedRequest, http.StatusUpgradeRequired, http.StatusTooManyRequests:
		// These may be about the hub's credential, connection or pace.
		return false
	case http.StatusPaymentRequired:
		// A hosting service that has suspended the skill answers with a page or plain text.
		return document.IsObject()
	case http.StatusNotFound, http.StatusGone:
		// Routers and hosting services answer so for a skill that is gone, but add no detail of their own.
		return detail != "" && !strings.EqualFold(strings.TrimSuffix(detail, "."), http.StatusText(status))
	}
	return status/100 == 4
}

// reasonIn finds the words in the usual shapes of error: problem+json, FastAPI's list of details, and a message that
// may be nested or a list. It leaves out the input that FastAPI quotes, to which a hook may have added a secret.
func reasonIn(value jsonyaml.Value) string {
	if value.IsArray() {
		var reasons []string
		for _, item := range value.Items() {
			if reason := reasonIn(item); reason != "" {
				reasons = append(reasons, reason)
			}
		}
		return strings.Join(reasons, "; ")
	}
	if value.IsObject() {
		for _, key := range []string{"detail", "message", "msg", "errors", "error", "title"} {
			if reason := cmp.Or(reasonIn(value.Get(key)), reasonsByField(value.Get(key))); reason != "" {
				return location(value.Get("loc")) + reason
			}
		}
	}
	return value.Str()
}

// reasonsByField reads {"Room": ["is taken"]}, as ASP.NET and Rails list their errors.
func reasonsByField(value jsonyaml.Value) string {
	var reasons []string
	for field, list := range value.Members() {
		if !list.IsArray() {
			continue
		}
		for _, item := range list.Items() {
			if reason := cmp.Or(item.Str(), item.Get("message").Str(), item.Get("msg").Str()); reason != "" {
				reasons = append(reasons, field+": "+reason)
			}
		}
	}
	return strings.Join(reasons, "; ")
}

// location writes FastAPI's ["body", "params", "room"] as "params.room: ".
func location(loc jsonyaml.Value) string {
	if !loc.IsArray() {
		return ""
	}
	var path []string
	for _, step := range loc.Items() {
		path = append(path, step.Text())
	}
	return strings.TrimPrefix(strings.Join(path, "."), "body.") + ": "
}

// plainText returns a body as text that the database can store, or "" for a page of markup.
func plainText(body []byte) string {
	text := strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(string(body), ""), "\x00", ""))
	if strings.HasPrefix(text, "<") {
		return ""
	}
	return text
}
