package api

// Names of the factors in an explanation.
const (
	FactorExactName      = "exact_name"
	FactorNegativeIntent = "negative_intent"
	FactorHealth         = "health"
	FactorLearned        = "learned"
	FactorZombie         = "zombie"
)

// Explanation tells a publisher how a hit's score was made. The score is
// Relevance times the value of every factor.
type Explanation struct {
	// Relevance, from 0 to 1, is how well the skill answers the query. It is 1 for an exact name.
	Relevance float64 `json:"relevance"`
	// Words, from 0 to 1, is the relevance from word matches alone.
	Words float64 `json:"words"`
	// Meaning, from 0 to 1, is the relevance from embeddings alone. It is absent in lexical mode, and until
	// the skill has been embedded.
	Meaning *float64 `json:"meaning,omitempty"`
	// Part is set when the skill answers one part of the query better than the whole.
	Part string `json:"part,omitempty"`
	// Matched lists the query's words that occur in the skill, highest weight first.
	Matched []MatchedWord `json:"matched"`
	// Missed lists the query's other words, except stop words.
	Missed []string `json:"missed"`
	// Corrections lists the words that occur in no skill, and what each was corrected to.
	Corrections []Correction `json:"corrections,omitempty"`
	Factors     []Factor     `json:"factors"`
	// Truncated is set when Matched or Missed was cut to its first 32 words.
	Truncated bool `json:"truncated,omitempty"`
}

// MatchedWord is a word of the query that occurs in a skill.
type MatchedWord struct {
	Word string `json:"word"`
	// Fields says where: name, description, title, keywords, tags, enums, params,
	// namespace, intents, examples or usage. The category counts as tags.
	Fields []string `json:"fields"`
	// Weight is the word's share of all that matched. The shares add up to 1, unless the list is truncated.
	Weight float64 `json:"weight"`
}

// Correction is a corrected typo, or a name completed from its prefix.
type Correction struct {
	Typed  string `json:"typed"`
	ReadAs string `json:"read_as"`
}

// Factor is one multiplier of a score.
type Factor struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value"`
	Reason string  `json:"reason"`
}
