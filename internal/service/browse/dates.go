package browse

import (
	"context"
	"math"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/service/catalog"
)

// StateSince returns when a skill that the caller has found entered its state, or nil if it is active or that is unknown.
func (s *Service) StateSince(ctx context.Context, entry *catalog.Entry) (*time.Time, error) {
	if entry.State == api.StateActive {
		return nil, nil //nolint:nilnil // there is no date to give
	} else if entry.State == api.StateDeprecated && !entry.DeprecatedAt.IsZero() {
		return new(entry.DeprecatedAt), nil
	}
	return s.lastDone(ctx, entry, "state_change", "")
}

// YankedAt returns when a version was last yanked, or nil if that is unknown.
// The audit log also has the yanks from before versions kept their date.
func (s *Service) YankedAt(ctx context.Context, entry *catalog.Entry, version string) (*time.Time, error) {
	return s.lastDone(ctx, entry, "yank", version)
}

// lastDone takes only a date from the audit log, whose rows are otherwise for admins.
func (s *Service) lastDone(ctx context.Context, entry *catalog.Entry, action, version string) (*time.Time, error) {
	rows, err := s.Store.AuditEntries(ctx, postgres.AuditFilter{
		Within: access.Patterns{access.Everywhere}, Skill: entry.String(), Action: action, Before: math.MaxInt64, Most: 200,
	})
	for _, row := range rows {
		if row.Version == version {
			return &row.At, err
		}
	}
	return nil, err
}
