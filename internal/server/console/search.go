package console

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
)

const (
	shownHits = 20
	// maxNamespaceChoices keeps the filter usable. The URL takes any namespace, or a pattern.
	maxNamespaceChoices = 200
)

type searchData struct {
	api.DiscoverRequest
	Namespaces []string
	Hits       []searchHit
	// Standing answers the request's Why.
	Standing *api.Why
	// Kept is the search's own fields, which the form that asks why sends again.
	Kept url.Values
	Next string
	// Partial is true if there may be more hits than the page has, so that their number would mislead.
	Partial bool
	Problem *api.Problem
}

// searchHit has no Why while browsing.
type searchHit struct {
	api.Skill
	Score float64
	Why   *api.Explanation
	// FoundBy is the query, which a call from the skill's page passes on.
	FoundBy    string
	Copies     []string
	MoreCopies int
}

// Learned reports whether use has lifted the skill by enough to show.
func (h searchHit) Learned() bool {
	return slices.ContainsFunc(h.Why.Factors, func(f api.Factor) bool { return f.Name == api.FactorLearned && f.Value >= 1.005 })
}

// Words returns the highest-weighted matches. It omits a CJK character that is part of another matched
// word.
func (h searchHit) Words() (shown []string) {
	const most = 5
	for _, match := range h.Why.Matched {
		covered := language(match.Word) != "en" && slices.ContainsFunc(h.Why.Matched, func(other api.MatchedWord) bool {
			return other.Word != match.Word && strings.Contains(other.Word, match.Word)
		})
		if !covered && len(shown) < most {
			shown = append(shown, match.Word)
		}
	}
	return shown
}

func (s searchData) Filtered() bool {
	return s.Namespace != "" || s.Kind != "" || s.Signed != nil || s.State != "" || s.Tags != nil
}

func (searchData) Kinds() []api.Kind { return api.Kinds() }

func (c *console) searchPage(v *visit) (_ view, err error) {
	data := searchData{DiscoverRequest: api.DiscoverRequest{
		Query: v.field("q"), Namespace: v.field("namespace"), Kind: api.Kind(v.field("kind")), State: api.State(v.field("state")),
	}}
	if tags := api.SplitList(v.Form["tag"]...); len(tags) > 0 {
		data.Tags = tags
	}
	if v.field("signed") == "true" {
		data.Signed = new(true)
	}
	if data.Why = v.field("why"); v.field("collapse") == "false" {
		data.Collapse = new(false)
	}
	if v.field("learned") == "false" {
		data.Learned = new(false)
	}
	data.Kept = maps.Clone(v.Form)
	data.Kept.Del("why")
	data.Namespaces = c.namespaceChoices(v, data.Namespace)
	find := c.rankSkills
	if data.Query == "" {
		find = c.browseSkills
	}
	data.Problem, err = splitProblem(find(v, &data))
	return view{template: "search", Title: data.Query, Data: data, status: statusOfProblem(data.Problem)}, err
}

func (c *console) rankSkills(v *visit, data *searchData) error {
	request := data.DiscoverRequest
	request.Limit, request.Explain = new(shownHits), true
	if _, err := skill.ParseID(request.Why); request.Why != "" && err != nil {
		// A mistyped name should not take the results away.
		request.Why, data.Standing = "", &api.Why{Message: err.Error()}
	}
	found, err := c.Discovery.Discover(v.Context(), v.Caller, request)
	for _, match := range found.Matches {
		hit := searchHit{Skill: c.Browse.Describe(v.Caller, match.Entry), Score: match.Score, Why: match.Explanation(), FoundBy: data.Query}
		hit.Copies, hit.MoreCopies = match.Copies()
		data.Hits = append(data.Hits, hit)
	}
	data.Partial = len(data.Hits) == shownHits
	if found.Why != nil {
		data.Standing = found.Why
		data.Standing.Message = inPageTerms.Replace(found.Why.Message)
	}
	return err
}

func (c *console) browseSkills(v *visit, data *searchData) error {
	listed, err := c.Browse.List(v.Caller, catalog.Filter(data.DiscoverRequest), v.paging())
	for _, item := range listed.Items {
		if item.Version != "" {
			data.Hits = append(data.Hits, searchHit{Skill: item})
		}
	}
	data.Next = v.nextPage(listed.NextCursor)
	data.Partial = data.Next != "" || v.field("cursor") != ""
	return err
}

func (c *console) namespaceChoices(v *visit, chosen string) (names []string) {
	for _, namespace := range c.Catalog.Namespaces() {
		if v.Caller.Sees(namespace) {
			names = append(names, namespace.Name)
		}
	}
	slices.Sort(names)
	if names = names[:min(len(names), maxNamespaceChoices)]; chosen != "" && !slices.Contains(names, chosen) {
		names = append(names, chosen)
	}
	return names
}

func statusOfProblem(problem *api.Problem) int {
	if problem == nil {
		return 0
	}
	return problem.Status
}
