package demo

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"skillshub/api/skillserver"
)

const defaultSentences = 3

// sentence matches a sentence with its trailing space. A period must be followed by a space, or 3.14 would
// be split.
var sentence = regexp.MustCompile(`(?s).+?(?:[.!?]+\s+|[。！？]+\s*|$)`)

type summaryParams struct {
	Text      string `json:"text"`
	Sentences int    `json:"sentences"`
	// TiersDown simulates outages, since both tiers run in one process.
	TiersDown int `json:"tiers_down"`
}

type summaryResult struct {
	Summary string `json:"summary"`
}

// summarizeArticle is the first tier of the fallback chain. It scores a sentence by the mean frequency of
// its words.
func summarizeArticle(_ context.Context, params summaryParams) (*summaryResult, error) {
	if params.TiersDown >= 1 {
		return nil, outage()
	}
	frequency := map[string]float64{}
	for _, term := range termsOf(params.Text) {
		frequency[term]++
	}
	return keepBest(params, func(text string) (score float64) {
		terms := termsOf(text)
		for _, term := range terms {
			score += frequency[term]
		}
		return score / float64(max(len(terms), 1))
	}), nil
}

// quoteOpening is the second tier, which the first finds by its capability.
func quoteOpening(_ context.Context, params summaryParams) (*summaryResult, error) {
	if params.TiersDown >= 2 {
		return nil, outage()
	}
	return keepBest(params, func(string) float64 { return 0 }), nil
}

// outage has a code that no manifest declares, so the hub takes it as a failure.
func outage() error {
	return skillserver.Refuse("SIMULATED_OUTAGE", "tiers_down asked this skill to fail")
}

func termsOf(text string) []string {
	terms := word.FindAllString(strings.ToLower(text), -1)
	for i, term := range terms {
		terms[i] = strings.TrimRightFunc(term, unicode.IsPunct)
	}
	return terms
}

// keepBest joins the best sentences in their own order. A tie goes to the earlier.
func keepBest(params summaryParams, score func(sentence string) float64) *summaryResult {
	sentences := sentence.FindAllString(params.Text, -1)
	order, scores := make([]int, len(sentences)), make([]float64, len(sentences))
	for i, text := range sentences {
		order[i], scores[i] = i, score(text)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	kept := order[:min(len(order), cmp.Or(params.Sentences, defaultSentences))]
	slices.Sort(kept)
	var summary strings.Builder
	for _, i := range kept {
		summary.WriteString(sentences[i])
	}
	return &summaryResult{Summary: strings.TrimSpace(summary.String())}
}
