package learning

import (
	"context"
	"fmt"
	"math"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/background"
)

// Unmet lists the searches that led to nothing, commonest first.
func (s *Service) Unmet(ctx context.Context, caller access.Caller, request page.Request) (none api.Page[api.UnmetSearch], _ error) {
	if err := caller.RequireHubAdmin(); err != nil {
		return none, err
	}
	window, err := request.Open("searches")
	if err != nil {
		return none, err
	}
	const cursor = "%d.%x"
	var after postgres.UnmetSearch
	if window.After == "" {
		after.Count = math.MaxInt
	} else if _, err := fmt.Sscanf(window.After, cursor, &after.Count, &after.Key); err != nil {
		return none, page.BadCursor()
	}
	background.Report(ctx, s.Logger, s.flush(ctx, time.Now()))
	groups, err := s.Store.UnmetSearches(ctx, s.oldest(), after, window.Limit+1)
	return page.Fill(window, func(yield func(string, api.UnmetSearch) bool) {
		for _, group := range groups {
			if !yield(fmt.Sprintf(cursor, group.Count, group.Key), group.UnmetSearch) {
				return
			}
		}
	}), err
}

// Forget erases what has been learned of a skill.
func (s *Service) Forget(ctx context.Context, caller access.Caller, id skill.ID) error {
	if err := caller.Require(api.ScopePublish); err != nil {
		return err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}
	entry, err := s.Catalog.Find(caller, id)
	if err != nil {
		return err
	}
	if err := caller.RequireIn(api.ScopePublish, entry.Namespace); err != nil {
		return err
	}
	return s.erase(ctx, caller, postgres.Act{Action: "forget_learned", Subject: entry.ID}, func(ctx context.Context, tx *postgres.Tx) error {
		s.uses.remove(func(queued use) bool { return queued.SkillRow == entry.Row })
		ofSkill := func(done success) bool { return done.row == entry.Row }
		s.unpaired.remove(ofSkill)
		s.retried.remove(ofSkill)
		return tx.ForgetSkill(ctx, entry.Skill)
	})
}

// EraseSearches erases the log of searches. Given a caller's id, it erases only that caller's, and also all that it taught.
func (s *Service) EraseSearches(ctx context.Context, caller access.Caller, of *string) error {
	if err := caller.RequireHubAdmin(); err != nil {
		return err
	}
	act := postgres.Act{Action: "erase_searches"}
	if of == nil {
		return s.erase(ctx, caller, act, func(ctx context.Context, tx *postgres.Tx) error {
			s.searches.remove(func(loggedSearch) bool { return true })
			return tx.EraseSearches(ctx, "")
		})
	}
	const maxID = 1000
	if *of == "" || len(*of) > maxID {
		return api.Refuse(api.CodeMalformed,
			api.Faultf("/caller", "invalid_id", "caller is %.70q: give an id from the call log, or leave it out to erase every search", *of))
	}
	// A name in place of an id would erase nothing, and seem to succeed.
	tokens := s.Catalog.Tokens()
	for id, token := range tokens {
		if token.Name == *of && tokens[*of] == nil {
			return api.Refuse(api.CodeMalformed, api.Faultf("/caller", "invalid_id", "%.70q is a token's name: give its id, such as %s", *of, id))
		}
	}
	act.Detail = map[string]any{"caller": *of}
	return s.erase(ctx, caller, act, func(ctx context.Context, tx *postgres.Tx) error {
		s.searches.remove(func(logged loggedSearch) bool { return logged.Caller == *of })
		s.uses.remove(func(queued use) bool { return queued.Caller == *of })
		if err := tx.EraseSearches(ctx, *of); err != nil {
			return err
		}
		return tx.ForgetCaller(ctx, *of)
	})
}

// erase runs an erasure while no batch is being written, and audits it.
func (s *Service) erase(ctx context.Context, caller access.Caller, act postgres.Act, work func(context.Context, *postgres.Tx) error) error {
	s.flushing.Lock()
	defer s.flushing.Unlock()
	return s.Store.WriteLearning(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		s.unsynced.Store(true)
		if err := work(ctx, tx); err != nil {
			return err
		}
		return tx.Audit(ctx, caller, s.Now(), act)
	})
}
