package learning

import (
	"context"
	"crypto/sha256"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/discovery"
)

// keptHits is how many of a search's hits are logged.
const keptHits = 10

// CheckFoundBy lists what is wrong with the found_by at a pointer.
func CheckFoundBy(at, foundBy string) []api.Fault {
	if length := utf8.RuneCountInString(foundBy); length > api.MaxQuery {
		return []api.Fault{api.Faultf(at, "too_long", "found_by has %d characters: shorten it to %d, or leave it out", length, api.MaxQuery)}
	}
	return nil
}

// Success is a call that ended well, or an install.
type Success struct {
	// Caller is the id of a token, or of a provider's subject.
	Caller string
	Skill  *catalog.Entry
	Began  time.Time
	// FoundBy may be empty. It must come from Redact.
	FoundBy string
	// Indirect is true if a schedule or another skill made the call, so that no search of the caller's led to it.
	Indirect bool
}

type use postgres.Use

func (u use) textBytes() int { return len(u.Request) }

// Succeeded learns from a success, in the background.
func (s *Service) Succeeded(done Success) {
	var key string
	if done.FoundBy != "" {
		key = keyOf(done.FoundBy)
		s.uses.add(use{SkillRow: done.Skill.Row, Caller: done.Caller, Request: done.FoundBy, Key: key, At: s.Now()})
	}
	if s.LogSearches && !done.Indirect {
		s.unpaired.add(success{
			caller: done.Caller, row: done.Skill.Row, namespace: done.Skill.Namespace, began: done.Began, foundBy: key, queued: time.Now(),
		})
	}
}

// Installed learns from an install.
func (s *Service) Installed(caller access.Caller, entry *catalog.Entry) {
	if caller.Authenticated() {
		s.Succeeded(Success{Caller: caller.ID, Skill: entry, Began: s.Now(), Indirect: caller.Delegation != nil})
	}
}

// Redact returns a request for a skill of a namespace as it may be stored, or "" if none of it may.
func (s *Service) Redact(request, namespace string) string { return s.redact(request, nil, namespace) }

func (s *Service) redact(request string, by *api.EventCaller, namespaces ...string) string {
	if request == "" {
		return ""
	}
	// PostgreSQL holds neither a NUL nor broken UTF-8.
	request = strings.ReplaceAll(strings.ToValidUTF8(request, " "), "\x00", " ")
	request = strings.TrimSpace(s.Catalog.Hooks().RedactRequest(request, by, namespaces))
	if utf8.RuneCountInString(request) > api.MaxQuery {
		// The replacements have made it longer.
		request = string([]rune(request)[:api.MaxQuery])
	}
	return request
}

// keyOf ignores case and spacing.
func keyOf(request string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(strings.ToLower(request)), " ")))
	return string(sum[:16])
}

// loggedSearch is a search that has not been redacted yet.
type loggedSearch struct {
	postgres.Search
	by api.EventCaller
	// namespaces are those of its hits.
	namespaces []string
}

func (l loggedSearch) textBytes() int { return len(l.Request) }

// Searched logs a search, in the background. It is for a hub that has LogSearches.
func (s *Service) Searched(caller access.Caller, query string, matches []discovery.Match) {
	// Nothing is known of what an anonymous search led to, unless it found nothing.
	if query == "" || !caller.Authenticated() && len(matches) > 0 {
		return
	}
	// The query may be part of a much longer URL.
	logged := loggedSearch{Search: postgres.Search{Request: strings.Clone(query), At: s.Now()}, by: hookrule.Identify(caller)}
	if caller.Authenticated() {
		logged.Caller = caller.ID
	}
	for _, match := range matches[:min(len(matches), keptHits)] {
		logged.Hits, logged.namespaces = append(logged.Hits, match.Entry.Row), append(logged.namespaces, match.Entry.Namespace)
		logged.TopScore = max(logged.TopScore, match.Score)
	}
	s.searches.add(logged)
}

// flush writes what has collected, and pairs the successes that have waited long enough by now.
func (s *Service) flush(ctx context.Context, now time.Time) error {
	s.flushing.Lock()
	defer s.flushing.Unlock()
	// A batch that was cancelled in mid-commit would be written twice.
	ctx = context.WithoutCancel(ctx)

	err := s.searches.drain(nil, func(batch []loggedSearch) error { return s.saveSearches(ctx, batch) })
	if api.CodeOf(err) == api.CodeUnavailable {
		return err
	}
	err = errors.Join(err, s.uses.drain(nil, func(batch []use) error { return s.saveUses(ctx, batch) }), s.pairDue(ctx, now))
	if s.unsynced.Load() && s.Catalog.Sync(ctx) == nil {
		s.unsynced.Store(false)
	}
	return err
}

func (s *Service) saveSearches(ctx context.Context, batch []loggedSearch) error {
	rows := make([]postgres.Search, 0, len(batch))
	for _, logged := range batch {
		if logged.Request = s.redact(logged.Request, &logged.by, logged.namespaces...); logged.Request != "" {
			logged.Key = keyOf(logged.Request)
			rows = append(rows, logged.Search)
		}
	}
	return s.Store.SaveSearches(ctx, rows)
}

func (s *Service) saveUses(ctx context.Context, batch []use) error {
	rows := make([]postgres.Use, len(batch))
	for i, queued := range batch {
		rows[i] = postgres.Use(queued)
	}
	return s.Store.WriteLearning(ctx, func(ctx context.Context, tx *postgres.Tx) error { return s.keep(ctx, tx, rows) })
}

func (s *Service) keep(ctx context.Context, tx *postgres.Tx, uses []postgres.Use) error {
	s.unsynced.Store(true)
	return tx.SaveUses(ctx, uses, usesPerSkill, usesPerCaller)
}
