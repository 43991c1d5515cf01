package discovery

import (
	"fmt"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/search"
	"skillshub/internal/service/catalog"
)

// A question asks where the skill that a request names stands in its search.
type question struct {
	request *api.DiscoverRequest
	query   search.Query[*catalog.Entry]
	// caller is who asks, and confined is the same within the request's toolset.
	caller, confined access.Caller
}

func (s *Service) why(q *question) *api.Why {
	id, _ := skill.ParseID(q.request.Why) // checkRequest has read it
	why := &api.Why{Skill: id.String(), Outcome: api.WhyNotFound}
	switch entry := s.Catalog.Visible(q.caller, id); {
	case entry == nil:
	case entry.State == api.StateRetired:
		why.Outcome, why.Instead = api.WhyRetired, s.Catalog.LiveSuccessor(q.caller, entry)
	case entry.Current == nil || entry.SelectFor(q.caller, skill.Range{}) == nil:
		why.Outcome = api.WhyNoVersion
	default:
		s.addStanding(why, entry, q)
	}
	why.Message = describe(why, q.request)
	return why
}

func (s *Service) addStanding(why *api.Why, entry *catalog.Entry, q *question) {
	standing := s.Catalog.Standing(q.query, entry.Key())
	why.Skill, why.Outcome, why.Rank = entry.String(), standing.Outcome, standing.Rank
	if standing.Explanation != nil {
		why.Score, why.Explanation = new(shownScore(standing.Score)), standing.Explanation
	}
	if standing.Instead != nil {
		why.Instead = standing.Instead.String()
	}
	why.Filters = (*catalog.Filter)(q.request).Matcher().Rejecting(entry)
	if !offered(entry, q.confined) {
		why.Outcome, why.Filters = api.WhyFiltered, append(why.Filters, "toolset")
	}
}

func describe(why *api.Why, request *api.DiscoverRequest) string {
	switch why.Outcome {
	case api.WhyShown:
		return fmt.Sprintf("%s is result %d.", why.Skill, why.Rank)
	case api.WhyBelowLimit:
		return fmt.Sprintf("%s ranks %d, and the limit is %d.", why.Skill, why.Rank, *request.Limit)
	case api.WhyNoMatch:
		return why.Skill + " matches nothing in the request. Its owner can add such requests to its intents."
	case api.WhyLowScore:
		return fmt.Sprintf("%s scores %v, and min_score is %v.", why.Skill, *why.Score, request.MinScore)
	case api.WhyFiltered:
		return fmt.Sprintf("%s is removed by the filter on %s.", why.Skill, strings.Join(why.Filters, " and "))
	case api.WhyCopy:
		return fmt.Sprintf("%s has the same content as %s, which stands for it. collapse=false (--no-collapse) shows both.", why.Skill, why.Instead)
	case api.WhyNearDuplicate:
		return fmt.Sprintf("%s is nearly the same as %s, and the request has a keyword of only that one.", why.Skill, why.Instead)
	case api.WhyRetired:
		if why.Instead != "" {
			return fmt.Sprintf("%s is retired: use %s.", why.Skill, why.Instead)
		}
		return why.Skill + " is retired."
	case api.WhyNoVersion:
		return why.Skill + " has no version to offer: each is yanked, held or outside your toolset's range."
	}
	return fmt.Sprintf("There is no skill %s. Check the name.", why.Skill)
}
