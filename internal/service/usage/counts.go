package usage

import (
	"context"
	"slices"
	"time"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/lifecycle"
)

const skillsPerWrite = 200

// Key says whose calls to which release are counted. An install or a cache hit has no Digest, so it
// is no evidence for or against a canary or an endpoint.
type Key struct{ Caller, Digest string }

type tallies map[skill.ID]map[Key]*health.Tally

// Count adds an outcome to a skill's health. latency is 0 if the skill was not called.
func (s *Service) Count(id skill.ID, key Key, outcome health.Outcome, latency time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	tally := s.tally(id, key)
	tally.Count(outcome, s.Now())
	if latency > 0 {
		tally.Latency.Observe(latency)
	}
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

func (s *Service) putBack(ids []skill.ID, unwritten tallies) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		for key, tally := range unwritten[id] {
			s.tally(id, key).Add(*tally)
		}
	}
}

// writeTallies adds tallies to their skills' health and rollouts, in one transaction.
func (s *Service) writeTallies(ctx context.Context, ids []skill.ID, counts tallies) error {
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
