package gateway

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/hook"
	"skillshub/internal/service/lifecycle"
)

const (
	flushInterval = 500 * time.Millisecond
	// maxUnlogged bounds the bytes that wait while the database is away. Past it,
	// rows are dropped and counted; health loses nothing, being only sums.
	maxUnlogged = 64 << 20
	rowBytes    = 512
	// maxLoggedParams and maxLoggedCode bound what others can make a row weigh.
	maxLoggedParams = 16 << 10
	maxLoggedCode   = 100
	skillsAtOnce    = 200
)

// journal holds what calls leave behind, until it is written in a batch.
type journal struct {
	// flushing lets a reader of the log wait for a batch that is under way.
	flushing sync.Mutex

	mu   sync.Mutex
	rows []api.Call
	// deliveries are stored in one transaction with the rows of their calls.
	deliveries []river.JobArgs
	weight     int
	tallies    map[skill.ID]map[account]*health.Tally
}

// account is one caller's calls to one release.
type account struct{ caller, digest string }

// count adds one skill's outcome to its health. latency is 0 if it was not called.
func (s *Service) count(caller access.Caller, t *target, outcome health.Outcome, latency time.Duration) {
	if outcome == "" {
		return
	}
	j := &s.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	tally := j.tally(t.ID, account{caller.ID, t.release.Digest})
	tally.Count(outcome)
	if latency > 0 {
		tally.Latency.Observe(latency)
	}
}

// CountInstall adds an install of a package to its use. It names no release, so
// it is no evidence about a canary.
func (s *Service) CountInstall(caller access.Caller, id skill.ID) {
	s.journal.mu.Lock()
	defer s.journal.mu.Unlock()
	s.journal.tally(id, account{caller: caller.ID}).Count(health.Success)
}

func (j *journal) tally(id skill.ID, key account) *health.Tally {
	if j.tallies == nil {
		j.tallies = map[skill.ID]map[account]*health.Tally{}
	}
	if j.tallies[id] == nil {
		j.tallies[id] = map[account]*health.Tally{}
	}
	if j.tallies[id][key] == nil {
		j.tallies[id][key] = &health.Tally{Caller: key.caller}
	}
	return j.tallies[id][key]
}

// log adds a call to the call log and the metrics.
func (s *Service) log(ctx context.Context, c *call, first *target, reply Reply) {
	elapsed, tier := time.Since(c.began), 1
	if reply.ServedBy != nil {
		tier = reply.ServedBy.Tier
	}
	s.Metrics.GatewayCalls.WithLabelValues(strconv.Itoa(reply.HTTPStatus), strconv.Itoa(tier)).Inc()

	row := api.Call{
		At: s.Now().Add(-elapsed).UTC(), RequestID: c.RequestID, TraceID: c.TraceID, Caller: c.caller.ID, CallerName: c.caller.Name,
		Skill: first.String(), Version: first.manifest.Version, Status: reply.Status, Code: clip(reply.Code),
		HTTPStatus: reply.HTTPStatus, DurationMS: milliseconds(elapsed), Replayed: reply.Replayed, Attempts: append([]api.Attempt{}, c.attempts...),
	}
	for i := range row.Attempts {
		row.Attempts[i].Code = clip(row.Attempts[i].Code)
	}
	if s.LogParams && first.event.Skill != nil {
		if params := c.shown(first).Params; len(params) <= maxLoggedParams {
			row.Params = params
		}
	}
	// A call that needed the database anyway does not leave its deliveries to a batch, which a crash would lose.
	if c.recorded && len(c.deliveries) > 0 {
		err := s.alongside(context.WithoutCancel(ctx), c, func(ctx context.Context, store *postgres.Store) error { return store.LogCalls(ctx, []api.Call{row}) })
		if err == nil {
			return
		}
	}
	s.keep(c.deliveries, row)
}

func clip(code string) string {
	if len(code) <= maxLoggedCode {
		return code
	}
	// Half a character would make an exporter refuse a whole batch of spans.
	return strings.ToValidUTF8(code[:maxLoggedCode], "") + "…"
}

func (s *Service) keep(deliveries []river.JobArgs, rows ...api.Call) {
	j := &s.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, delivery := range deliveries {
		if j.weight >= maxUnlogged {
			s.Metrics.Deliveries.WithLabelValues("dropped").Inc()
			continue
		}
		j.deliveries, j.weight = append(j.deliveries, delivery), j.weight+rowBytes+len(delivery.(hook.Delivery).Body)
	}
	for _, row := range rows {
		if j.weight >= maxUnlogged {
			s.Metrics.CallsUnlogged.Inc()
			continue
		}
		j.rows, j.weight = append(j.rows, row), j.weight+rowBytes+len(row.Params)
	}
}

// flush writes the journal, and keeps for the next time whatever it could not.
func (s *Service) flush(ctx context.Context) error {
	j := &s.journal
	j.flushing.Lock()
	defer j.flushing.Unlock()
	// A batch that was cancelled in mid-commit would be written twice.
	ctx = context.WithoutCancel(ctx)

	j.mu.Lock()
	rows, deliveries, tallies := j.rows, j.deliveries, j.tallies
	j.rows, j.deliveries, j.weight, j.tallies = make([]api.Call, 0, len(rows)), nil, 0, nil
	j.mu.Unlock()

	var err error
	if len(rows)+len(deliveries) > 0 {
		err = s.Store.Alongside(ctx, deliveries, func(ctx context.Context, store *postgres.Store) error { return store.LogCalls(ctx, rows) })
		if api.CodeOf(err) == api.CodeUnavailable {
			s.keep(deliveries, rows...)
		}
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(tallies)), skillsAtOnce) {
		if api.CodeOf(err) != api.CodeUnavailable {
			err = errors.Join(s.file(ctx, ids, tallies), err)
		}
		if api.CodeOf(err) == api.CodeUnavailable {
			j.restore(ids, tallies)
		}
	}
	return err
}

func (j *journal) restore(ids []skill.ID, tallies map[skill.ID]map[account]*health.Tally) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, id := range ids {
		for key, tally := range tallies[id] {
			j.tally(id, key).Add(*tally)
		}
	}
}

// file adds tallies to their skills' health and rollouts, in one transaction.
func (s *Service) file(ctx context.Context, ids []skill.ID, tallies map[skill.ID]map[account]*health.Tally) error {
	var rolledBack int
	err := s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		skills, err := tx.LockSkills(ctx, ids...)
		if err != nil {
			return err
		}
		for _, locked := range skills {
			var all []health.Tally
			byDigest := map[string]*health.Tally{}
			for key, tally := range tallies[locked.ID] {
				all = append(all, *tally)
				if byDigest[key.digest] == nil {
					byDigest[key.digest] = &health.Tally{}
				}
				byDigest[key.digest].Add(*tally)
			}
			if _, err := lifecycle.File(ctx, tx, locked.Skill, s.Now(), all...); err != nil {
				return err
			}
			failed, err := lifecycle.Weigh(ctx, tx, locked.Skill, byDigest, s.Now())
			if err != nil {
				return err
			} else if failed {
				rolledBack++
			}
		}
		return nil
	})
	if err == nil {
		s.Metrics.Rollbacks.Add(float64(rolledBack))
	}
	return err
}
