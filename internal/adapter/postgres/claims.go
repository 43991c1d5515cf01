package postgres

import (
	"context"
	"time"

	"skillshub/internal/adapter/postgres/internal/db"
)

// Claim is a caller's request_id, recorded before a call that must not run twice.
type Claim struct {
	Caller, Target, RequestID string
	ParamsHash                []byte
	// Holder is unique to the one attempt that may make the call.
	Holder string
	At     time.Time
}

// Claimed is what a repeat finds.
type Claimed struct {
	ParamsHash []byte
	// Outcome is nil until the call has ended.
	Outcome []byte
	// Lapsed is true once the holder has stopped renewing its lease.
	Lapsed bool
}

// Claim records a request, unless one from the last while holds its place.
func (s *Store) Claim(ctx context.Context, claim Claim, while, lease time.Duration) (bool, error) {
	won, err := read(ctx, func(ctx context.Context) (int64, error) {
		return s.q.Claim(ctx, db.ClaimParams{
			Caller: claim.Caller, Target: claim.Target, RequestID: claim.RequestID, ParamsHash: claim.ParamsHash,
			At: claim.At, Holder: claim.Holder, Lease: lease.Seconds(), ExpiredBefore: claim.At.Add(-while),
		})
	})
	return won > 0, err
}

// ReadClaim returns the request that holds a claim's place, or nil if it was freed.
func (s *Store) ReadClaim(ctx context.Context, claim Claim) (*Claimed, error) {
	rows, err := read(ctx, func(ctx context.Context) ([]db.ReadClaimRow, error) {
		return s.q.ReadClaim(ctx, claim.Caller, claim.Target, claim.RequestID)
	})
	if len(rows) == 0 {
		return nil, err
	}
	return &Claimed{rows[0].ParamsHash, rows[0].Outcome, rows[0].Lapsed}, nil
}

// RenewClaims extends the leases of calls that are still under way.
func (s *Store) RenewClaims(ctx context.Context, holders []string, lease time.Duration) error {
	return run(ctx, func(ctx context.Context) error { return s.q.RenewClaims(ctx, lease.Seconds(), holders) })
}

// SettleClaim stores a call's outcome or, for nil, frees its request_id.
func (s *Store) SettleClaim(ctx context.Context, holder string, outcome []byte) error {
	return run(ctx, func(ctx context.Context) error {
		if outcome == nil {
			return s.q.FreeClaim(ctx, holder)
		}
		return s.q.SettleClaim(ctx, holder, outcome)
	})
}
