package api

import "time"

// MaxQuery is the most characters that a search's query, or a found_by, may have.
const MaxQuery = 4096

// UnmetSearch groups the searches with the same words that led to no successful call and no install.
type UnmetSearch struct {
	// Query is the latest spelling, as the redact hooks left it.
	Query string `json:"query"`
	// Count is how many searches there were, and Callers how many callers made them.
	Count   int       `json:"count"`
	Callers int       `json:"callers"`
	LastAt  time.Time `json:"last_at"`
	// TopSkill is "namespace/name" of the latest search's first hit. It is empty if that search found nothing.
	TopSkill string `json:"top_skill,omitempty"`
}
