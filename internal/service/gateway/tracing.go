package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

var w3c propagation.TraceContext

// startTrace continues the caller's W3C trace, or begins one. Its id is the
// call's trace_id unless the caller gave another.
func (s *Service) startTrace(ctx context.Context, c *call, header http.Header) (end func(Reply)) {
	c.span = trace.SpanContextFromContext(w3c.Extract(ctx, propagation.HeaderCarrier(header)))
	end = func(Reply) {}
	if s.Tracer != nil {
		_, span := s.Tracer.Start(trace.ContextWithRemoteSpanContext(ctx, c.span), "invoke", trace.WithSpanKind(trace.SpanKindServer))
		c.span, end = span.SpanContext(), func(reply Reply) { endSpan(span, c, reply) }
	} else if !c.span.IsValid() {
		id, err := trace.TraceIDFromHex(c.TraceID)
		if err != nil {
			id = trace.TraceID(uuid.Must(uuid.NewV7()))
		}
		var spanID trace.SpanID
		_, _ = rand.Read(spanID[:]) // it never fails
		// Sampled, or a skill that follows its parent would record nothing.
		c.span = trace.NewSpanContext(trace.SpanContextConfig{TraceID: id, SpanID: spanID, TraceFlags: trace.FlagsSampled})
	}
	c.TraceID = cmp.Or(c.TraceID, c.span.TraceID().String())
	c.Context["trace_id"] = c.TraceID
	return end
}

func injectTrace(span trace.SpanContext, header http.Header) {
	w3c.Inject(trace.ContextWithSpanContext(context.Background(), span), propagation.HeaderCarrier(header))
}

func endSpan(span trace.Span, c *call, reply Reply) {
	span.SetAttributes(attribute.String("skillshub.request_id", c.RequestID), attribute.String("skillshub.trace_id", c.TraceID),
		attribute.String("skillshub.caller", c.caller.ID), attribute.Int("http.response.status_code", reply.HTTPStatus))
	for i, attempt := range c.attempts {
		if i == 0 {
			span.SetName("invoke " + attempt.Skill)
		}
		span.AddEvent("attempt", trace.WithAttributes(
			attribute.String("skill", attempt.Skill), attribute.String("version", attempt.Version), attribute.Int("tier", attempt.Tier),
			attribute.String("status", string(attempt.Status)), attribute.String("code", truncateCode(attempt.Code)),
			attribute.Float64("duration_ms", attempt.DurationMS)))
	}
	if failed(reply) {
		span.SetStatus(codes.Error, truncateCode(reply.Code))
	}
	span.End()
}
