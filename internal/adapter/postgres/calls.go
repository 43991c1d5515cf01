package postgres

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// LogCalls appends to the call log, in one COPY.
func (s *Store) LogCalls(ctx context.Context, calls []api.Call) error {
	rows := make([]db.LogCallsParams, len(calls))
	for i := range calls {
		call := &calls[i]
		entry, err := json.Marshal(call)
		if err != nil {
			return err
		}
		rows[i] = db.LogCallsParams{
			At: call.At, RequestID: call.RequestID, TraceID: call.TraceID, SkillKey: skill.Fold(call.Skill), Caller: call.Caller, Entry: entry,
		}
	}
	_, err := s.q.LogCalls(ctx, rows)
	return err
}

// CallFilter selects a caller's own calls, and all those to the namespaces Within.
// An empty RequestID, TraceID or Skill matches any.
type CallFilter struct {
	Caller                    string
	Within                    access.Patterns
	RequestID, TraceID, Skill string
	// MadeBy is a caller's id or name, or empty for any.
	MadeBy string
	Failed bool
	Before int64
	Most   int
}

// Calls returns rows of the call log, newest first.
func (s *Store) Calls(ctx context.Context, filter CallFilter) (calls []api.Call, err error) {
	var rows []db.CallsRow
	quotedName, _ := json.Marshal(filter.MadeBy) // a string always encodes
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// A generic plan would have to serve every filter, and could use none of their indexes.
	options := pgx.TxOptions{BeginQuery: "BEGIN READ ONLY; SET LOCAL plan_cache_mode = force_custom_plan"}
	err = translate(pgx.BeginTxFunc(ctx, s.pool, options, func(tx pgx.Tx) (err error) {
		rows, err = db.New(tx).Calls(ctx, db.CallsParams{
			Before: filter.Before, Most: int32(filter.Most), Caller: filter.Caller, Within: namespaceRegexp(filter.Within),
			RequestID: filter.RequestID, TraceID: filter.TraceID, SkillKey: skill.Fold(filter.Skill),
			MadeBy: filter.MadeBy, QuotedName: quotedName, Failed: filter.Failed,
		})
		return err
	}))
	calls = make([]api.Call, len(rows))
	for i, row := range rows {
		err = errors.Join(err, json.Unmarshal(row.Entry, &calls[i]))
		calls[i].ID = row.ID
	}
	return calls, err
}
