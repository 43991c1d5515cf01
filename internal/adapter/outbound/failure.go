package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"skillshub/api"
)

// Failure is a call that brought no usable reply.
type Failure struct {
	// Reason is one of the api.Reason values.
	Reason string
	// Message says what happened and what to check. It never quotes the reply.
	Message string
	// HTTPStatus is 0 if no status line arrived.
	HTTPStatus int
	// Sent is true if the request may have reached the skill.
	Sent bool
	// RetryAfter is how long a webhook asked the hub to wait, if it is positive.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Message }

// Failf returns the failure of a request that was not sent.
func Failf(reason, format string, args ...any) *Failure {
	return &Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// StatusFailure returns the failure for an unusable reply. fault says what is wrong with
// its body, and is replaced if the HTTP status points to a likelier cause.
func StatusFailure(status int, fault string) *Failure {
	reason, advice := api.ReasonNotProtocol, fault
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		reason, advice = api.ReasonUnauthorized, "it must accept calls from the hub"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		reason, advice = api.ReasonNotFound, "check the URL's path, and that it takes POST"
	case status/100 == 3:
		advice = "the hub follows no redirect, so give the final URL"
	}
	failure := Failf(reason, "the endpoint answered HTTP %d: %s", status, advice)
	failure.HTTPStatus, failure.Sent = status, true
	return failure
}

// transportFailure explains err in our own words, because net/http's errors quote
// what the peer sent, and the resolver's name our DNS server.
func transportFailure(ctx context.Context, err error, timeout time.Duration, sent bool) *Failure {
	if blocked, ok := errors.AsType[*Failure](err); ok {
		return Failf(blocked.Reason, "%s", blocked.Message)
	}
	switch {
	case ctx.Err() != nil && sent:
		return Failf(api.ReasonTimeout, "the endpoint gave no whole reply within %s; answer sooner, or raise timeout_ms", timeout)
	case ctx.Err() != nil:
		return Failf(api.ReasonTimeout, "the endpoint took no connection within %s; check that the hub can reach it", timeout)
	case is[*net.DNSError](err):
		return Failf(api.ReasonUnreachable, "the endpoint's host name does not resolve; check its spelling")
	case errors.Is(err, syscall.ECONNREFUSED):
		return Failf(api.ReasonUnreachable, "the endpoint refused the connection; check that it is running, and its port")
	case is[*tls.CertificateVerificationError](err):
		return Failf(api.ReasonUnreachable, "the endpoint's TLS certificate is expired, untrusted or for another host; renew or replace it")
	case is[tls.RecordHeaderError](err):
		return Failf(api.ReasonUnreachable, "the endpoint does not speak TLS; check whether its URL should start with http://")
	case !sent:
		return Failf(api.ReasonUnreachable, "the hub could not connect to the endpoint; check its host, port and TLS settings")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), is[*net.OpError](err):
		return Failf(api.ReasonUnreachable, "the endpoint closed the connection before its reply was whole; check its log")
	default:
		return Failf(api.ReasonNotProtocol, "the endpoint's reply is not well-formed HTTP; check the URL's scheme and port")
	}
}

// RetryAfter reads a Retry-After header, in seconds or as a date. It returns 0 for anything else.
func RetryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}

func is[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}
