package front

import "context"

// Admission applies the limits that depend on what a request's body says.
type Admission interface {
	// ReserveDecoding waits for the memory to decode the body, as limits.DecodeCost counts it. The request holds it
	// until it ends, or reserves again.
	ReserveDecoding(cost int64) error
	// CountAsCall moves the request among the calls to skills, where it can be stuck without blocking searches.
	CountAsCall() error
	// CountAgain spends one more request of the caller's rate limit, for a batch.
	CountAgain() error
}

type admissionKey struct{}

// WithAdmission returns the context in which a Mount serves a request.
func WithAdmission(ctx context.Context, admission Admission) context.Context {
	return context.WithValue(ctx, admissionKey{}, admission)
}

// AdmissionOf returns the admission of a request that a Mount is serving.
func AdmissionOf(ctx context.Context) Admission { return ctx.Value(admissionKey{}).(Admission) }
