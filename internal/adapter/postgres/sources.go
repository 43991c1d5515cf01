package postgres

import (
	"context"
	"encoding/json"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/skill"
)

// SaveSource stores a source's settings and document, and clears its cursor.
func (t *Tx) SaveSource(ctx context.Context, id skill.ID, settings api.SourceSettings) error {
	params := db.SaveSourceParams{Key: id.Key(), Namespace: id.Namespace, Name: id.Name, Document: []byte(settings.Document)}
	settings.Document = ""
	params.Settings = settings
	return t.q.SaveSource(ctx, params)
}

// RecordSync stores how a sync ended, and when the next is due. next is nil for never.
func (t *Tx) RecordSync(ctx context.Context, id skill.ID, outcome api.SyncOutcome, next *time.Time) error {
	encoded, err := json.Marshal(outcome)
	if err != nil {
		return err
	}
	return t.q.RecordSync(ctx, id.Key(), encoded, next)
}

// DeleteSource forgets a source. Its skills keep its name, so one that is saved under that name takes them up again.
func (t *Tx) DeleteSource(ctx context.Context, id skill.ID) error {
	return t.q.DeleteSource(ctx, id.Key())
}

// Source returns a source without its document, or nil.
func (r Reader) Source(ctx context.Context, id skill.ID) (*api.Source, error) {
	row, err := first(r.q.Source(ctx, id.Key()))
	if row == nil {
		return nil, err
	}
	source, err := sourceOf(db.SourcesRow(*row))
	return &source, err
}

// SourceDocument returns the document that was saved with a source.
func (r Reader) SourceDocument(ctx context.Context, id skill.ID) (string, error) {
	document, err := r.q.SourceDocument(ctx, id.Key())
	return string(document), err
}

// SourceCursor returns how far a source's last whole sync got, or "".
func (r Reader) SourceCursor(ctx context.Context, id skill.ID) (string, error) {
	return r.q.SourceCursor(ctx, id.Key())
}

// SetSourceCursor stores how far a source's sync got.
func (t *Tx) SetSourceCursor(ctx context.Context, id skill.ID, cursor string) error {
	return t.q.SetSourceCursor(ctx, id.Key(), cursor)
}

// Sources returns a namespace's sources by key, without their documents and changes.
func (r Reader) Sources(ctx context.Context, namespace string) (map[string]api.Source, error) {
	rows, err := r.q.Sources(ctx, skill.Fold(namespace)+"/")
	sources := map[string]api.Source{}
	for _, row := range rows {
		if sources[skill.Fold(row.Name)], err = sourceOf(row); err != nil {
			break
		}
	}
	return sources, err
}

// SourceNamespaces returns the namespaces that have a source.
func (r Reader) SourceNamespaces(ctx context.Context) ([]string, error) {
	return r.q.SourceNamespaces(ctx)
}

func sourceOf(row db.SourcesRow) (source api.Source, err error) {
	source = api.Source{Namespace: row.Namespace, Name: row.Name, SourceSettings: row.Settings, NextSyncAt: utc(row.NextSyncAt)}
	if row.LastSync != nil {
		err = json.Unmarshal(row.LastSync, &source.LastSync)
	}
	return source, err
}

// TakeDueSource returns the key of a source that is due, or "". No replica takes it again before retryAt.
func (s *Store) TakeDueSource(ctx context.Context, now, retryAt time.Time) (string, error) {
	key, err := first(s.q.TakeDueSource(ctx, retryAt, now))
	return orZero(key), err
}

// SourceLease is one sync's exclusive right to change a source and its skills.
type SourceLease struct {
	Source skill.ID
	Holder string
	Length time.Duration
}

// TakeSourceLease reports false if another holder has the lease.
func (s *Store) TakeSourceLease(ctx context.Context, lease SourceLease) (bool, error) {
	taken, err := s.q.TakeSourceLease(ctx, lease.Source.Key(), lease.Holder, lease.Length.Seconds())
	return taken > 0, err
}

// RenewSourceLease reports false if the lease was lost. In a transaction, it also keeps the lease from being taken until the commit.
func (r Reader) RenewSourceLease(ctx context.Context, lease SourceLease) (bool, error) {
	renewed, err := r.q.RenewSourceLease(ctx, lease.Length.Seconds(), lease.Source.Key(), lease.Holder)
	return renewed > 0, err
}

// EndSourceLease gives a lease up.
func (s *Store) EndSourceLease(ctx context.Context, lease SourceLease) error {
	return s.q.EndSourceLease(ctx, lease.Source.Key(), lease.Holder)
}

// CreateImportedSkill adds a source's skill with no releases, unless its name is taken.
func (t *Tx) CreateImportedSkill(ctx context.Context, s *skill.Skill, now time.Time) error {
	return t.q.CreateImportedSkill(ctx, db.CreateImportedSkillParams{
		Key: s.Key(), NamespaceKey: skill.Fold(s.Namespace), Namespace: s.Namespace, Name: s.Name, Kind: string(s.Kind), RenewedAt: now,
		Source: s.Source, Upstream: s.Upstream,
	})
}

// RecentCallers returns the ids of up to 100 callers that the call log holds for a skill.
func (r Reader) RecentCallers(ctx context.Context, id skill.ID) ([]string, error) {
	return r.q.RecentCallers(ctx, id.Key())
}

// AddDrift adds to the count of a skill's results that did not fit its schema.
func (s *Store) AddDrift(ctx context.Context, skillRow int64, drift api.Drift) error {
	return s.q.AddDrift(ctx, db.AddDriftParams{SkillID: skillRow, Calls: drift.Calls, Example: drift.Example, LastAt: drift.LastAt})
}

// Drifts returns up to 100 of a source's skills whose results did not fit, the latest first.
func (r Reader) Drifts(ctx context.Context, source skill.ID) ([]api.Drift, error) {
	rows, err := r.q.Drifts(ctx, source.String())
	return each(rows, func(row db.DriftsRow) api.Drift {
		return api.Drift{Skill: row.Namespace + "/" + row.Name, Calls: row.Calls, Example: row.Example, LastAt: row.LastAt.UTC()}
	}), err
}
