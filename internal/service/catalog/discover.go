package catalog

import (
	"context"
	"math"
	"time"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/manifest"
	"skillshub/internal/search"
)

const (
	defaultHits = 8
	maxHits     = 100
	maxQuery    = 4096
)

// Discover ranks the skills that the caller may see.
func (c *Catalog) Discover(ctx context.Context, caller access.Caller, request api.DiscoverRequest) (Discovery, error) {
	if request.Limit == nil {
		request.Limit = new(defaultHits)
	}
	if err := checkDiscovery(&request); err != nil {
		return Discovery{}, err
	}

	began, filter := time.Now(), (*Filter)(&request)
	unfiltered := filter.empty()
	query := search.Query[*Entry]{
		Text: request.Query, Limit: *request.Limit, MinScore: request.MinScore, Explain: request.Explain,
		Accept: func(entry *Entry) bool { return caller.Sees(entry.Settings()) && (unfiltered || filter.accepts(entry)) },
	}
	found := Discovery{Mode: api.ModeLexical}
	if c.EmbedQuery != nil && request.Mode != api.ModeLexical {
		if query.Vectors = c.EmbedQuery(ctx, request.Query); query.Vectors != nil {
			found.Mode = api.ModeHybrid
		}
	}
	hits := c.snapshot.Load().index.Search(query)
	c.metrics.DiscoveryDuration.WithLabelValues(found.Mode).Observe(time.Since(began).Seconds())
	if len(hits) == 0 {
		c.metrics.DiscoveryEmpty.Inc()
	}

	found.Matches = make([]Match, len(hits))
	if request.Format != "" {
		found.Tools = []map[string]any{}
	}
	for i, hit := range hits {
		// Rounded up, so that a score is never shown as 0 or below min_score.
		found.Matches[i] = Match{Entry: hit.Value, Score: math.Ceil(hit.Score*1e4-1e-7) / 1e4}
		if hit.Value.hasSuccessor || c.gated(hit.Value, hit.Value.Current) || len(request.Include) > 0 || request.Explain || request.Format != "" {
			if err := c.addDetail(caller, &request, &found, i, hit.Explanation); err != nil {
				return Discovery{}, err
			}
		}
	}
	return found, nil
}

func checkDiscovery(request *api.DiscoverRequest) error {
	faults := append((*Filter)(request).check(), between("limit", *request.Limit, 1, maxHits)...)
	faults = append(faults, between("min_score", request.MinScore, 0, 1)...)
	faults = append(faults, oneOf("mode", request.Mode, api.ModeLexical, api.ModeHybrid)...)
	faults = append(faults, oneOf("format", request.Format, api.FormatOpenAI, api.FormatAnthropic, api.FormatMCP)...)
	for _, part := range request.Include {
		if unknown := oneOf("include", part, api.IncludeManifest, api.IncludeUsage, api.IncludeParams); unknown != nil {
			faults = append(faults, unknown...)
			break
		}
	}
	if length := utf8.RuneCountInString(request.Query); length > maxQuery {
		faults = append(faults, api.Faultf("/q", "too_long", "the query has %d characters: shorten it to %d", length, maxQuery))
	}
	return api.Refuse(api.CodeMalformed, faults...)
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
