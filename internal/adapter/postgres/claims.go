package postgres

import (
	"context"
	"time"

	"skillshub/internal/adapter/postgres/internal/db"
)

// maxGroupedOutcome keeps other calls from waiting while a large outcome is written.
const maxGroupedOutcome = 32 << 10

// Claim is a caller's request_id, recorded before a call that must not run twice.
type Claim struct {
	Caller, Target, RequestID string
	// ParamsHash rounds fractions, and ExactHash does not. Replicas of earlier releases know only the first.
	ParamsHash, ExactHash []byte
	// Holder is unique to the one attempt that may make the call.
	Holder string
	At     time.Time
}

// Claimed is the earlier claim that a repeated request finds.
type Claimed struct {
	// ExactHash is nil if an earlier release made the claim.
	ParamsHash, ExactHash []byte
	// Outcome is nil until the call has ended.
	Outcome []byte
	// Lapsed is true once the holder has stopped renewing its lease.
	Lapsed bool
}

// Claim records a request, and reports false if the same one was claimed within the window.
// It returns once the claim is committed, even if ctx is cancelled.
func (s *Store) Claim(ctx context.Context, claim Claim, window, lease time.Duration) (bool, error) {
	won, err := s.groupedQueries(claim).Claim(ctx, db.ClaimParams{
		Caller: claim.Caller, Target: claim.Target, RequestID: claim.RequestID, ParamsHash: claim.ParamsHash,
		ExactHash: claim.ExactHash, At: claim.At, Holder: claim.Holder, Lease: lease.Seconds(), ExpiredBefore: claim.At.Add(-window),
	})
	return won > 0, err
}

// ReadClaim returns the stored claim for the same request, or nil if it was freed.
func (s *Store) ReadClaim(ctx context.Context, claim Claim) (*Claimed, error) {
	rows, err := s.q.ReadClaim(ctx, claim.Caller, claim.Target, claim.RequestID)
	if len(rows) == 0 {
		return nil, err
	}
	return &Claimed{rows[0].ParamsHash, rows[0].ExactHash, rows[0].Outcome, rows[0].Lapsed}, nil
}

// RenewClaims extends the leases of calls that are still running.
func (s *Store) RenewClaims(ctx context.Context, holders []string, lease time.Duration) error {
	return s.q.RenewClaims(ctx, lease.Seconds(), holders)
}

// FinishClaim stores a call's outcome or, for nil, frees its request_id.
func (s *Store) FinishClaim(ctx context.Context, claim Claim, outcome []byte) error {
	switch {
	case outcome == nil:
		return s.groupedQueries(claim).FreeClaim(ctx, claim.Holder)
	case len(outcome) > maxGroupedOutcome:
		return s.q.FinishClaim(ctx, claim.Holder, outcome)
	}
	return s.groupedQueries(claim).FinishClaim(ctx, claim.Holder, outcome)
}

// groupedQueries writes a claim's row in one commit with other calls' claims and outcomes.
func (s *Store) groupedQueries(claim Claim) *db.Queries {
	if s.commits == nil {
		return s.q
	}
	return s.commits.onRow(claim.Caller + "\x00" + claim.Target + "\x00" + claim.RequestID)
}
