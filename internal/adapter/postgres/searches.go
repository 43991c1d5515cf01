package postgres

import (
	"context"
	"strconv"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
)

// Search is one row of the log of searches.
type Search struct {
	ID              int64
	Caller, Request string
	// Key is the same for every spelling of the request.
	Key string
	At  time.Time
	// Hits holds the rows of the first skills that it found.
	Hits     []int64
	TopScore float64
	// MetAt is when the call or install that it led to began, or zero.
	MetAt time.Time
}

// SaveSearches adds to the log.
func (s *Store) SaveSearches(ctx context.Context, searches []Search) error {
	var params db.SaveSearchesParams
	for _, search := range searches {
		hits := each(search.Hits, func(row int64) string { return strconv.FormatInt(row, 10) })
		params.Callers, params.Ats = append(params.Callers, search.Caller), append(params.Ats, search.At)
		params.RequestKeys, params.Requests = append(params.RequestKeys, []byte(search.Key)), append(params.Requests, search.Request)
		params.Hits, params.TopScores = append(params.Hits, "{"+strings.Join(hits, ",")+"}"), append(params.TopScores, search.TopScore)
	}
	return s.q.SaveSearches(ctx, params)
}

// Period includes both of its ends.
type Period struct{ Since, Until time.Time }

// RecentSearches returns each caller's latest searches in its period, newest first, without their requests.
func (r Reader) RecentSearches(ctx context.Context, periods map[string]Period, most int32) (map[string][]Search, error) {
	params := db.RecentSearchesParams{Most: most}
	for caller, period := range periods {
		params.Callers = append(params.Callers, caller)
		params.Sinces, params.Untils = append(params.Sinces, period.Since), append(params.Untils, period.Until)
	}
	rows, err := r.q.RecentSearches(ctx, params)
	searches := map[string][]Search{}
	for _, row := range rows {
		searches[row.Caller] = append(searches[row.Caller], Search{
			ID: row.ID, Caller: row.Caller, Key: string(row.RequestKey), At: row.At, Hits: row.Hits, TopScore: row.TopScore, MetAt: orZero(row.MetAt),
		})
	}
	return searches, err
}

// MeetSearches stores the searches' MetAt, and takes their requests out of the log. It returns those by ID.
func (t *Tx) MeetSearches(ctx context.Context, searches []*Search) (map[int64]string, error) {
	ids := each(searches, func(search *Search) int64 { return search.ID })
	rows, err := t.q.SearchRequests(ctx, ids)
	if err != nil {
		return nil, err
	}
	requests := map[int64]string{}
	for _, row := range rows {
		requests[row.ID] = row.Request
	}
	return requests, t.q.MeetSearches(ctx, ids, each(searches, func(search *Search) time.Time { return search.MetAt }))
}

// UnmetSearch is a group of searches, with the key that they share.
type UnmetSearch struct {
	api.UnmetSearch
	Key []byte
}

// UnmetSearches groups the searches since a time that led to nothing. It returns the groups that follow after, commonest first.
func (r Reader) UnmetSearches(ctx context.Context, since time.Time, after UnmetSearch, most int) ([]UnmetSearch, error) {
	rows, err := r.q.UnmetSearches(ctx, db.UnmetSearchesParams{
		Since: since, AfterCount: int64(after.Count), AfterKey: orEmpty(after.Key), Most: int32(most),
	})
	return each(rows, func(row db.UnmetSearchesRow) UnmetSearch {
		return UnmetSearch{Key: row.RequestKey, UnmetSearch: api.UnmetSearch{
			Query: row.Request, Count: int(row.Count), Callers: int(row.Callers), LastAt: row.At.UTC(), TopSkill: row.TopSkill,
		}}
	}), err
}

// EraseSearches erases a caller's searches, or everyone's for "".
func (t *Tx) EraseSearches(ctx context.Context, caller string) error {
	return t.q.EraseSearches(ctx, caller)
}

// PruneSearches deletes the searches from before a time, the met ones from before another, and all but the newest kept.
func (s *Store) PruneSearches(ctx context.Context, before, metBefore time.Time, kept int64) error {
	return prune(ctx, func(ctx context.Context, before time.Time, most int32) (int64, error) {
		return s.q.PruneSearches(ctx, db.PruneSearchesParams{Before: before, MetBefore: metBefore, Kept: kept, Most: most})
	}, before, rowBatch)
}
