package auth

import (
	"context"
	"crypto/sha256"

	"skillshub/internal/domain/access"
)

// ClaimForm reports whether this is the first time that a caller has sent one of the console's forms, to any replica.
// form holds all that tells it from another.
func (s *Service) ClaimForm(ctx context.Context, caller access.Caller, form string) (first bool, err error) {
	return s.Store.ClaimForm(ctx, formDigest(caller, form), s.Now())
}

// ReleaseForm lets a form that changed nothing be sent again.
func (s *Service) ReleaseForm(ctx context.Context, caller access.Caller, form string) error {
	return s.Store.ReleaseForm(ctx, formDigest(caller, form))
}

func formDigest(caller access.Caller, form string) []byte {
	digest := sha256.Sum256([]byte(caller.ID + "\x00" + form))
	return digest[:]
}
