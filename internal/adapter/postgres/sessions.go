package postgres

import (
	"context"
	"time"
)

// EndedSessions returns when each signed-out session would have expired, for these ids or, for nil, all of them.
func (r Reader) EndedSessions(ctx context.Context, ids []string) (map[string]time.Time, error) {
	rows, err := r.q.EndedSessions(ctx, ids == nil, ids)
	ended := make(map[string]time.Time, len(rows))
	for _, row := range rows {
		ended[row.ID] = row.ExpiresAt
	}
	return ended, err
}

// EndSession records a sign-out, and forgets those whose sessions have expired by now.
func (t *Tx) EndSession(ctx context.Context, id string, expires, now time.Time) error {
	t.changed.add(SessionEnded, id)
	if err := t.q.EndSession(ctx, id, expires); err != nil {
		return err
	}
	return t.q.PruneEndedSessions(ctx, now)
}

// ClaimForm records that a form was sent, and reports false if it had been already.
func (s *Store) ClaimForm(ctx context.Context, digest []byte, now time.Time) (bool, error) {
	added, err := s.q.ClaimForm(ctx, digest, now)
	return added > 0, err
}

// ReleaseForm lets a form be sent again.
func (s *Store) ReleaseForm(ctx context.Context, digest []byte) error {
	return s.q.ReleaseForm(ctx, digest)
}
