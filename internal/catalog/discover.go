package catalog

import (
	"context"
	"encoding/json"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/access"
	"skillshub/internal/manifest"
	"skillshub/internal/search"
)

const (
	defaultHits = 8
	maxHits     = 100
	maxQuery    = 4096
)

// Discovery is the answer to a search, best first.
type Discovery struct {
	Mode    string
	Matches []Match
}

// Match is one skill that a search found.
type Match struct {
	Entry *Entry
	Score float64
	// detail is set when the hit holds more than the entry has ready encoded.
	detail *api.Hit
}

// Discover ranks the skills that the caller may see.
func (c *Catalog) Discover(_ context.Context, caller access.Caller, request api.DiscoverRequest) (Discovery, error) {
	limit := defaultHits
	if request.Limit != nil {
		limit = *request.Limit
	}
	filter := (*Filter)(&request)
	faults := append(filter.check(), between("limit", limit, 1, maxHits)...)
	faults = append(faults, between("min_score", request.MinScore, 0, 1)...)
	faults = append(faults, oneOf("mode", request.Mode, api.ModeLexical, api.ModeHybrid)...)
	if length := utf8.RuneCountInString(request.Query); length > maxQuery {
		faults = append(faults, api.Faultf("/q", "too_long", "the query has %d characters: shorten it to %d", length, maxQuery))
	}
	if err := api.Refuse(api.CodeMalformed, faults...); err != nil {
		return Discovery{}, err
	}

	began := time.Now()
	hits := c.snapshot.Load().index.Search(search.Query[*Entry]{
		Text: request.Query, Limit: limit, MinScore: request.MinScore,
		Accept: func(entry *Entry) bool { return caller.Sees(entry.Settings()) && filter.accepts(entry) },
	})
	found := Discovery{Mode: api.ModeLexical, Matches: make([]Match, len(hits))}
	for i, hit := range hits {
		// Rounded up, so that a score is never shown as 0 or below min_score.
		match := Match{Entry: hit.Value, Score: math.Ceil(hit.Score*1e4-1e-7) / 1e4}
		if hit.Value.Successor != "" {
			match.detail = new(match.Hit())
			match.detail.Successor = c.successor(caller, hit.Value)
		}
		found.Matches[i] = match
	}
	c.metrics.DiscoveryDuration.WithLabelValues(found.Mode).Observe(time.Since(began).Seconds())
	if len(hits) == 0 {
		c.metrics.DiscoveryEmpty.Inc()
	}
	return found, nil
}

// Hit returns the match in the contract's form.
func (m Match) Hit() api.Hit {
	if m.detail != nil {
		return *m.detail
	}
	hit := m.Entry.hit()
	hit.Score = m.Score
	return hit
}

// AppendJSON encodes the answer as an api.Discovery, mostly by copying.
func (d Discovery) AppendJSON(out []byte) ([]byte, error) {
	out = append(append(append(out, `{"mode":"`...), d.Mode...), `","results":[`...)
	for i, match := range d.Matches {
		if i > 0 {
			out = append(out, ',')
		}
		if match.detail == nil {
			out = append(strconv.AppendFloat(append(out, match.Entry.hitJSON...), match.Score, 'f', -1, 64), '}')
			continue
		}
		encoded, err := json.Marshal(match.detail)
		if err != nil {
			return nil, err
		}
		out = append(out, encoded...)
	}
	return append(out, "]}"...), nil
}

// Twin returns another skill, visible to the caller, whose description is nearly
// the same as a manifest's, or nil.
func (c *Catalog) Twin(caller access.Caller, key string, spec *api.Spec) *Entry {
	if spec.Description == "" {
		return nil
	}
	const likeliest = 5
	hits := c.snapshot.Load().index.Search(search.Query[*Entry]{
		Text: spec.Description, Limit: likeliest,
		Accept: func(entry *Entry) bool { return entry.key != key && caller.Sees(entry.Settings()) },
	})
	for _, hit := range hits {
		if manifest.NearTwins(spec.Description, hit.Value.Description) {
			return hit.Value
		}
	}
	return nil
}
