// Package discovery answers searches: it checks the request, queries the index and builds the reply.
package discovery

import (
	"context"
	"math"
	"time"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/tooldef"
	"skillshub/internal/search"
	"skillshub/internal/service/browse"
	"skillshub/internal/service/catalog"
)

const (
	defaultHits = 8
	maxHits     = 100
	maxQuery    = api.MaxQuery
)

// Service searches the catalog.
type Service struct {
	Catalog *catalog.Catalog
	Browse  *browse.Service
	Metrics *metrics.Set
	// EmbedQuery turns on hybrid search. When it returns nil, that query is answered by lexical search alone.
	EmbedQuery func(ctx context.Context, query string) [][]float32
	// Searched, if set, is told of each search. It must not wait.
	Searched func(caller access.Caller, query string, matches []Match)
}

// Discover ranks the skills that the caller may see.
func (s *Service) Discover(ctx context.Context, caller access.Caller, request api.DiscoverRequest) (Results, error) {
	if request.Limit == nil {
		request.Limit = new(defaultHits)
	}
	request.Why = s.Catalog.ExpandToolName(caller, request.Why)
	if err := checkRequest(&request); err != nil {
		return Results{}, err
	}

	asker := caller
	if request.Toolset != "" {
		id, _ := skill.ParseID(request.Toolset) // checkRequest has read it
		set, err := s.Catalog.FindToolset(caller, id)
		if err != nil {
			return Results{}, err
		}
		caller = caller.Within(set)
	}

	began, matcher := time.Now(), (*catalog.Filter)(&request).Matcher()
	query := search.Query[*catalog.Entry]{
		Text: request.Query, Limit: *request.Limit, MinScore: request.MinScore, Explain: request.Explain,
		Private: caller.Namespaces, Accept: matcher.Accepts, Collapse: request.Collapse == nil || *request.Collapse,
		IgnoreLessons: request.Learned != nil && !*request.Learned,
	}
	confine(&query, caller)
	found := Results{Mode: api.ModeLexical}
	if s.EmbedQuery != nil && request.Mode != api.ModeLexical {
		if query.Vectors = s.EmbedQuery(ctx, request.Query); query.Vectors != nil && !s.Catalog.LacksVectors(caller) {
			found.Mode = api.ModeHybrid
		}
	}
	hits := s.Catalog.Search(query)
	s.Metrics.DiscoveryDuration.WithLabelValues(found.Mode).Observe(time.Since(began).Seconds())
	if len(hits) == 0 {
		s.Metrics.DiscoveryEmpty.Inc()
	}

	if request.Why != "" {
		found.Why = s.why(&question{request: &request, query: query, caller: asker, confined: caller})
	}

	found.Matches = make([]Match, len(hits))
	if request.Format != "" {
		found.Tools = []map[string]any{}
	}
	wantsDetail := len(request.Include) > 0 || request.Explain || request.Format != "" || len(caller.Toolsets) > 0
	details := detailer{Service: s, caller: caller, request: &request}
	for i, hit := range hits {
		found.Matches[i] = Match{Entry: hit.Value, Score: shownScore(hit.Score), copies: hit.Copies}
		if wantsDetail || hit.Copies != nil || s.dependsOnCaller(hit.Value) {
			tool, err := details.addDetail(ctx, &found.Matches[i], hit.Explanation)
			if err != nil {
				return Results{}, err
			} else if tool != nil {
				found.Tools = append(found.Tools, tool)
			}
		}
	}
	if s.Searched != nil {
		s.Searched(caller, request.Query, found.Matches)
	}
	return found, nil
}

// dependsOnCaller reports whether an entry's pre-encoded hit will not do. For most it reads one cache line.
func (s *Service) dependsOnCaller(entry *catalog.Entry) bool {
	if entry.Plain && !s.Catalog.Hooks().HasApprovers() {
		return false
	}
	return entry.Successor != "" || s.Browse.NeedsGateway(entry, entry.Current)
}

// shownScore rounds up, so that a score is never shown as 0 or below min_score.
func shownScore(score float64) float64 { return max(0, math.Ceil(score*1e4-1e-7)/1e4) }

// confine keeps a query to what the caller's toolsets offer. The index knows only of namespaces.
func confine(query *search.Query[*catalog.Entry], caller access.Caller) {
	if accepts := query.Accept; len(caller.Toolsets) > 0 {
		confined := caller // only this copy escapes to the heap
		query.Accept = func(entry *catalog.Entry) bool { return offered(entry, confined) && accepts(entry) }
		// Copies are told by their current versions, and a set may keep to an older one.
		query.Distinct = func(entry *catalog.Entry) bool { return entry.SelectFor(confined, skill.Range{}) != entry.Current }
	}
}

// offered reports whether the caller's toolsets, if it has any, hold a version of a skill.
func offered(entry *catalog.Entry, caller access.Caller) bool {
	return entry.VisibleTo(caller) && entry.SelectFor(caller, skill.Range{}) != nil
}

func checkRequest(request *api.DiscoverRequest) error {
	faults := append((*catalog.Filter)(request).Check(), catalog.Between("limit", *request.Limit, 1, maxHits)...)
	faults = append(faults, catalog.Between("min_score", request.MinScore, 0, 1)...)
	faults = append(faults, catalog.OneOf("mode", request.Mode, api.ModeLexical, api.ModeHybrid)...)
	faults = append(faults, catalog.OneOf("format", request.Format, tooldef.Formats...)...)
	if request.Toolset != "" {
		faults = append(faults, access.CheckConfinement("", request.Toolset, nil)...)
	}
	if request.Why != "" {
		if _, err := skill.ParseID(request.Why); err != nil {
			faults = append(faults, api.Faultf("/why", "invalid_name", "%v", err))
		}
	}
	for _, part := range request.Include {
		if unknown := catalog.OneOf("include", part, api.IncludeManifest, api.IncludeUsage, api.IncludeParams); unknown != nil {
			faults = append(faults, unknown...)
			break
		}
	}
	if length := utf8.RuneCountInString(request.Query); length > maxQuery {
		faults = append(faults, api.Faultf("/q", "too_long", "the query has %d characters: shorten it to %d", length, maxQuery))
	}
	return api.Refuse(api.CodeMalformed, faults...)
}

// NearDuplicate returns another skill, visible to the caller, whose description is nearly
// the same as a manifest's, or nil.
func (s *Service) NearDuplicate(caller access.Caller, key string, spec *api.Spec) *catalog.Entry {
	if spec.Description == "" {
		return nil
	}
	const candidates = 5
	hits := s.Catalog.Search(search.Query[*catalog.Entry]{
		Text: spec.Description, Limit: candidates, Private: caller.Namespaces, IgnoreLessons: true,
		Accept: func(entry *catalog.Entry) bool { return entry.Key() != key },
	})
	for _, hit := range hits {
		if manifest.NearTwins(spec.Description, hit.Value.Description) {
			return hit.Value
		}
	}
	return nil
}

// Packages ranks as Discover does, among packages of either kind.
func (s *Service) Packages(ctx context.Context, caller access.Caller, text string, limit int) (matches []Match, err error) {
	if err := checkRequest(&api.DiscoverRequest{Query: text, Limit: &limit}); err != nil {
		return nil, err
	}
	query := search.Query[*catalog.Entry]{
		Text: text, Limit: limit, Private: caller.Namespaces,
		Accept: func(entry *catalog.Entry) bool { return entry.Kind.Packaged() },
	}
	confine(&query, caller)
	if s.EmbedQuery != nil {
		query.Vectors = s.EmbedQuery(ctx, text)
	}
	for _, hit := range s.Catalog.Search(query) {
		matches = append(matches, Match{Entry: hit.Value, Score: hit.Score})
	}
	if s.Searched != nil {
		s.Searched(caller, text, matches)
	}
	return matches, nil
}
