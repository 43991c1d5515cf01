package usage

import (
	"context"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/lifecycle"
)

const skillsPerWrite = 200

// Key says whose calls to which release are counted. An install or a cache hit has no Digest, so it
// is no evidence for or against a canary or an endpoint.
type Key struct {
	Caller, Digest string
	// CallerName and Version are for the skill's owner. CallerName is empty for an anonymous caller, whose id is its address.
	CallerName, Version string
	// OwnerOnly is true for a use that health has already counted.
	OwnerOnly bool
}

type tallies map[skill.ID]map[Key]*health.Tally

// Count adds an outcome to a skill's health, with its error if it has one. latency is 0 if the skill was not called.
func (s *Service) Count(id skill.ID, key Key, outcome health.Outcome, latency time.Duration, failed ...api.RecentError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	tally := s.tally(id, key)
	tally.Count(outcome, s.Now())
	if latency > 0 {
		tally.Latency.Observe(latency)
	}
	for _, e := range failed {
		e.LastAt = tally.At
		s.errorsOf(id).Add(e)
	}
}

// errorsOf needs s.mu to be held.
func (s *Service) errorsOf(id skill.ID) health.Errors {
	if s.errors == nil {
		s.errors = map[skill.ID]health.Errors{}
	}
	if s.errors[id] == nil {
		s.errors[id] = health.Errors{}
	}
	return s.errors[id]
}

// tally needs s.mu to be held.
func (s *Service) tally(id skill.ID, key Key) *health.Tally {
	if s.tallies == nil {
		s.tallies = tallies{}
	}
	if s.tallies[id] == nil {
		s.tallies[id] = map[Key]*health.Tally{}
	}
	if s.tallies[id][key] == nil {
		s.tallies[id][key] = &health.Tally{Caller: key.Caller}
	}
	return s.tallies[id][key]
}

func (s *Service) putBack(ids []skill.ID, unwritten tallies, failed map[skill.ID]health.Errors) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		for key, tally := range unwritten[id] {
			s.tally(id, key).Add(*tally)
		}
		for _, e := range failed[id] {
			s.errorsOf(id).Add(e)
		}
	}
}

// writeTallies adds tallies to their skills' health and rollouts, in one transaction.
func (s *Service) writeTallies(ctx context.Context, ids []skill.ID, counts tallies, errs map[skill.ID]health.Errors) error {
	var rolledBack int
	err := s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		skills, err := tx.LockSkills(ctx, ids...)
		if err != nil {
			return err
		}
		for _, locked := range skills {
			var all []health.Tally
			byDigest := map[string]*health.Tally{}
			for key, tally := range counts[locked.ID] {
				if key.OwnerOnly {
					continue
				}
				all = append(all, *tally)
				if byDigest[key.Digest] == nil {
					byDigest[key.Digest] = &health.Tally{}
				}
				byDigest[key.Digest].Add(*tally)
			}
			// One caller's tallies for several releases are stored as one, in this order.
			slices.SortFunc(all, func(a, b health.Tally) int { return a.At.Compare(b.At) })
			if _, err := lifecycle.RecordUsage(ctx, tx, locked.Skill, s.Now(), all...); err != nil {
				return err
			}
			if err := tx.AddCallers(ctx, locked.Skill, callersOf(counts[locked.ID]), s.Now()); err != nil {
				return err
			}
			if err := tx.AddErrors(ctx, locked.Skill, errs[locked.ID], s.Now()); err != nil {
				return err
			}
			failed, err := lifecycle.ApplyCalls(ctx, tx, locked.Skill, byDigest, s.Now())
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

func callersOf(counts map[Key]*health.Tally) (callers []api.CallerUsage) {
	for key, tally := range counts {
		if key.CallerName == "" {
			key.Caller, key.CallerName = api.AnonymousCaller, api.AnonymousCaller
		}
		callers = append(callers, tally.OfCaller(key.Caller, key.CallerName, key.Version))
	}
	return callers
}
