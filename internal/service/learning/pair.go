package learning

import (
	"context"
	"errors"
	"slices"
	"time"

	"skillshub/internal/adapter/postgres"
)

const (
	// A success is paired after firstTry, by when another replica has stored the search before it.
	// If there is none, that replica may be slow, so it is tried once more after lastTry.
	firstTry, lastTry = time.Second, 4 * time.Second

	// pairWindow is how soon a call must follow a search, and lookBack how many searches may come between.
	pairWindow, lookBack = 5 * time.Minute, 8
	// A search that missed counts as another wording of the one that led to the call, if they are within
	// rewordWindow. maxWordings includes the one that led to the call.
	rewordWindow, maxWordings = time.Minute, 3
	// missRatio is the share of another search's best score at which a search has missed.
	missRatio = 0.5

	// searchesRead bounds what is read of one caller's searches for a batch.
	searchesRead = 2 * writeBatch
)

// success is a call or an install that waits to be paired.
type success struct {
	caller, namespace string
	row               int64
	// foundBy is the key of the request that the caller named, or "".
	foundBy string
	// queued is by the real clock.
	began, queued time.Time
}

func (success) textBytes() int { return 0 }

func (s *Service) pairDue(ctx context.Context, now time.Time) error {
	waited := func(wait time.Duration) func(success) bool {
		return func(done success) bool { return now.Sub(done.queued) >= wait }
	}
	return errors.Join(
		s.retried.drain(waited(lastTry), func(batch []success) error {
			_, err := s.pair(ctx, batch)
			return err
		}),
		s.unpaired.drain(waited(firstTry), func(batch []success) error {
			alone, err := s.pair(ctx, batch)
			for _, done := range alone {
				s.retried.add(done)
			}
			return err
		}))
}

// pair turns the searches that led to successes into uses. It returns the successes that it found no search for.
func (s *Service) pair(ctx context.Context, batch []success) (alone []success, err error) {
	batch = slices.SortedStableFunc(slices.Values(batch), func(a, b success) int { return a.began.Compare(b.began) })
	periods := map[string]postgres.Period{}
	for _, done := range batch {
		period, seen := periods[done.caller]
		if period.Until = done.began; !seen {
			period.Since = done.began.Add(-pairWindow)
		}
		periods[done.caller] = period
	}
	err = s.Store.WriteLearning(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		searches, err := tx.RecentSearches(ctx, periods, searchesRead)
		if err != nil {
			return err
		}
		var met []*postgres.Search
		var metBy []success
		for _, done := range batch {
			led := ledTo(done, searches[done.caller])
			if len(led) == 0 {
				alone = append(alone, done)
			}
			for _, search := range led {
				search.MetAt = done.began
				met, metBy = append(met, search), append(metBy, done)
			}
		}
		if len(met) == 0 {
			return nil
		}
		requests, err := tx.MeetSearches(ctx, met)
		if err != nil {
			return err
		}
		var uses []postgres.Use
		for i, done := range metBy {
			if request := s.Redact(requests[met[i].ID], done.namespace); request != "" && met[i].Key != done.foundBy {
				uses = append(uses, postgres.Use{SkillRow: done.row, Caller: done.caller, Request: request, Key: keyOf(request), At: done.began})
			}
		}
		return s.keep(ctx, tx, uses)
	})
	if err != nil {
		return nil, err
	}
	return alone, nil
}

// ledTo picks the searches that led to a success, from its caller's, which are newest first.
//
// An agent may search for several things and then call each, so a search that found something else is left for a later call.
func ledTo(done success, searches []postgres.Search) (led []*postgres.Search) {
	var open []*postgres.Search
	// lastMet is when the caller last acted on a search. Those that it passed over then are not misses of this call.
	var lastMet time.Time
	for i, seen := 0, 0; i < len(searches) && seen < lookBack; i++ {
		search := &searches[i]
		if search.At.After(done.began) || done.began.Sub(search.At) > pairWindow {
			continue
		}
		if seen++; search.MetAt.IsZero() {
			open = append(open, search)
		} else if search.MetAt.After(lastMet) {
			lastMet = search.MetAt
		}
	}

	i := slices.IndexFunc(open, func(search *postgres.Search) bool {
		return search.Key == done.foundBy || done.foundBy == "" && slices.Contains(search.Hits, done.row)
	})
	if i < 0 && (done.foundBy != "" || len(open) == 0 || open[0].At.Before(lastMet)) {
		return nil
	}
	chosen := open[max(i, 0)]
	wordings := []string{chosen.Key}
	for _, search := range open {
		missed := search.TopScore <= missRatio*chosen.TopScore && !search.At.Before(lastMet) && search.At.Sub(chosen.At).Abs() <= rewordWindow
		if missed && len(wordings) < maxWordings && !slices.Contains(wordings, search.Key) {
			wordings = append(wordings, search.Key)
		}
		if slices.Contains(wordings, search.Key) {
			led = append(led, search)
		}
	}
	return led
}
