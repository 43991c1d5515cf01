package learning

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/search"
	"skillshub/internal/service/catalog"
)

const (
	// studyBatch is how many skills' uses are in memory at once.
	studyBatch = 64
	// A use's weight is halved halvings times in its retention, and worked out anew fadeSteps times: by default, daily.
	halvings, fadeSteps = 3, 90
)

// study puts the stored uses in force, for the skills whose uses have changed or faded.
func (s *Service) study(ctx context.Context) error {
	if now := s.Now(); now.Sub(s.fadedAt).Abs() >= max(s.Retention/fadeSteps, time.Second) {
		s.Catalog.StudyAgain(slices.Collect(maps.Keys(s.taught)))
		s.fadedAt = now
	}
	return s.Catalog.Study(studyBatch, func(entries []*catalog.Entry) (map[string]*search.Lessons, error) {
		rows := make([]int64, len(entries))
		for i, entry := range entries {
			rows[i] = entry.Row
		}
		stored, err := s.Store.Uses(ctx, rows, s.model(), s.oldest())
		if err != nil {
			return nil, err
		}
		lessons := map[string]*search.Lessons{}
		for _, entry := range entries {
			uses := stored[entry.Row]
			if lessons[entry.Key()] = search.Study(s.weigh(uses)); len(uses) > 0 {
				s.taught[entry.Key()] = struct{}{}
			} else {
				delete(s.taught, entry.Key())
			}
			s.noteVectors(entry.Row, uses)
		}
		return lessons, nil
	})
}

func (s *Service) weigh(stored []postgres.Use) []search.Use {
	uses, now := make([]search.Use, len(stored)), s.Now()
	for i, use := range stored {
		age := max(now.Sub(use.At), 0).Seconds() / s.Retention.Seconds()
		uses[i] = search.Use{Request: use.Request, Caller: use.Caller, Weight: math.Exp2(-halvings * age), Vector: expand(use.Vector)}
	}
	return uses
}
