package api

// What became of the skill that DiscoverRequest.Why names.
const (
	WhyShown      = "shown"
	WhyBelowLimit = "below_limit"
	// WhyNoMatch means that nothing in the query matches the skill.
	WhyNoMatch = "no_match"
	// WhyLowScore means that its score is below min_score.
	WhyLowScore = "low_score"
	WhyFiltered = "filtered"
	// WhyCopy means that it was collapsed into a hit with the same content.
	WhyCopy = "copy"
	// WhyNearDuplicate means that the query has a keyword of a near-identical skill, and none of this one's.
	WhyNearDuplicate = "near_duplicate"
	WhyRetired       = "retired"
	// WhyNoVersion means that every version is yanked or held, or outside the range of the caller's toolset.
	WhyNoVersion = "no_version"
	// WhyNotFound means that there is no such skill, or that the caller may not see it.
	WhyNotFound = "not_found"
)

// Why says where one skill stands in a search, or what removed it.
type Why struct {
	// Skill is "namespace/name".
	Skill   string `json:"skill"`
	Outcome string `json:"outcome"`
	// Message says the same in words.
	Message string `json:"message"`
	// Rank counts from 1, whatever the limit. It is absent for a skill that is not a result at any limit.
	Rank int `json:"rank,omitempty"`
	// Filters names the request's fields that removed the skill.
	Filters []string `json:"filters,omitempty"`
	// Instead is the skill that displaced a copy or a near-duplicate, or the successor of a retired one.
	Instead string `json:"instead,omitempty"`
	// Score and Explanation are absent for a skill that discovery never shows.
	Score       *float64     `json:"score,omitempty"`
	Explanation *Explanation `json:"explanation,omitempty"`
}
