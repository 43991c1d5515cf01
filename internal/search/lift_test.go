package search

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
)

// usedBy returns one use of a request by each of some callers.
func usedBy(callers int, request string) (uses []Use) {
	for i := range callers {
		uses = append(uses, Use{Request: request, Caller: fmt.Sprint(i), Weight: 1})
	}
	return uses
}

func office(more ...skill) *Index[string] {
	return indexOf(append(more,
		live("a/get_forecast", "Gives the weather forecast for a city"),
		live("a/send_mail", "Sends a message"),
		live("a/sum_receipts", "Adds up receipts"))...)
}

func found(x *Index[string], text string) []string { return ids(x.Search(Query[string]{Text: text})) }

func TestOneUseFindsARequestThatMissed(t *testing.T) {
	t.Parallel()
	const request = "will I need an umbrella tomorrow"
	x := office()
	require.Empty(t, found(x, request))

	x.SetLessons("a/get_forecast", Study(usedBy(1, request)))
	hits := x.Search(Query[string]{Text: request, Explain: true})
	require.Equal(t, []string{"a/get_forecast"}, ids(hits))
	why := hits[0].Explanation
	assert.Empty(t, why.Matched, "the words of a request are not shown")
	assert.Equal(t, api.FactorLearned, why.Factors[1].Name)
	assert.InDelta(t, hits[0].Score, why.Relevance*why.Factors[1].Value, 1e-9)
	assert.Empty(t, x.Search(Query[string]{Text: request, IgnoreLessons: true}))

	x.Put(Analyze(live("a/get_forecast", "A new version").Document), "a/get_forecast", Signals{Health: 1})
	assert.NotEmpty(t, found(x, request))
	x.SetLessons("a/get_forecast", nil)
	assert.Empty(t, found(x, request))
}

func TestAnOldUseCountsLess(t *testing.T) {
	t.Parallel()
	x := office()
	x.SetLessons("a/get_forecast", Study([]Use{{Request: "umbrella tomorrow", Weight: 0.5}}))
	x.SetLessons("a/send_mail", Study([]Use{{Request: "umbrella tomorrow", Weight: 1}}))
	assert.Equal(t, []string{"a/send_mail", "a/get_forecast"}, found(x, "umbrella tomorrow"))
}

func TestOnlySeveralCallersOverruleASkillThatFitsWell(t *testing.T) {
	t.Parallel()
	const request = "weather forecast for Lisbon harbour"
	x := office()
	var flood []Use
	for range 1000 {
		flood = append(flood, usedBy(1, request)...)
	}
	// Other callers' uses of the skill do not vouch for the flood.
	x.SetLessons("a/send_mail", Study(append(flood, usedBy(5, "write to Ann")...)))
	assert.Equal(t, []string{"a/get_forecast", "a/send_mail"}, found(x, request))

	x.SetLessons("a/send_mail", Study(usedBy(5, request)))
	assert.Equal(t, []string{"a/send_mail", "a/get_forecast"}, found(x, request))
}

func TestFillerLowersALiftButNoSkillsOwnScore(t *testing.T) {
	t.Parallel()
	x := office(live("a/search_patents", "Helps to locate"), live("a/list_bins", "Lists garbage days"))
	for _, id := range []string{"a/get_forecast", "a/send_mail", "a/sum_receipts"} {
		x.SetLessons(id, Study(usedBy(2, "locate "+id)))
	}
	scores := func(ignoreLessons bool) map[string]float64 {
		byID := map[string]float64{}
		for _, hit := range x.Search(Query[string]{Text: "locate garbage", IgnoreLessons: ignoreLessons}) {
			byID[hit.Value] = hit.Score
		}
		return byID
	}
	cold := scores(true)["a/search_patents"]
	assert.InDelta(t, cold, scores(false)["a/search_patents"], 1e-9)

	// Its lift is as large as the others', but is for a word that its own text was already given too much for.
	x.SetLessons("a/search_patents", Study(usedBy(2, "locate a/search_patents")))
	require.Positive(t, scores(false)["a/send_mail"])
	assert.InDelta(t, cold, scores(false)["a/search_patents"], 1e-9)
}

func TestOneCallerDoesNotPassAFittingSkillThatSometimesFails(t *testing.T) {
	t.Parallel()
	const request = "weather forecast for Lisbon harbour"
	x := office()
	require.Equal(t, []string{"a/get_forecast"}, found(x, request))
	x.SetLessons("a/send_mail", Study(slices.Repeat(usedBy(1, request), 32)))
	for _, health := range []float64{1, 0.97, 0.93} {
		x.Update("a/get_forecast", "a/get_forecast", Signals{Health: health})
		assert.Equal(t, []string{"a/get_forecast", "a/send_mail"}, found(x, request), health)
	}

	x.Update("a/get_forecast", "a/get_forecast", Signals{Health: 0.2})
	assert.Equal(t, "a/send_mail", found(x, request)[0], "a broken skill is not shielded")
}

func TestAZombieThatOnlyUseWouldFindMatchesNothing(t *testing.T) {
	t.Parallel()
	const request = "umbrella tomorrow"
	dead := live("a/old_advice", "Advice")
	dead.Zombie = true
	x := office(dead)
	x.SetLessons(dead.ID, Study(usedBy(1, request)))
	assert.Equal(t, api.WhyNoMatch, x.Standing(Query[string]{Text: request}, dead.ID).Outcome)
}

func TestUseOverrulesNoNameNegativeKeywordOrZombie(t *testing.T) {
	t.Parallel()
	dead, past := live("a/old_umbrella", "Advice"), live("a/get_climate", "Gives averages")
	dead.Zombie, past.Negatives = true, []string{"weather forecast"}
	east, west := live("a/ship_east", "Ships a parcel"), live("a/ship_west", "Ships a parcel")
	east.Keywords, west.Keywords = []string{"east"}, []string{"west"}
	for id, request := range map[string]string{
		dead.ID: "weather forecast umbrella", past.ID: "weather forecast", east.ID: "ship a parcel west",
	} {
		x := office(dead, past, east, west)
		cold := x.Search(Query[string]{Text: request})
		x.SetLessons(id, Study(usedBy(20, request)))
		assert.Equal(t, cold, x.Search(Query[string]{Text: request}), id)
	}

	x := office()
	x.SetLessons("a/send_mail", Study(usedBy(20, "get_forecast")))
	assert.Equal(t, "a/get_forecast", found(x, "get_forecast")[0])
}

func TestLessonsAreBounded(t *testing.T) {
	t.Parallel()
	var uses []Use
	for i := range 2000 {
		uses = append(uses, Use{Request: fmt.Sprintf("%c%c%c", 'a'+i%26, 'a'+i/26%26, 'a'+i/676), Weight: 1})
	}
	assert.Len(t, Study(uses).entries, maxLearnedTerms)
}

// The reference index never held the hidden or the forgotten lessons.
func TestHiddenAndForgottenLessonsLeaveNoTrace(t *testing.T) {
	t.Parallel()
	embed := func(text string) [][]float32 { return newModel(0.4).embed(xxhash.Sum64String(text) % 5) }
	anyLessons := rapid.Map(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Use {
		request := anyText().Draw(t, "request")
		return Use{request, rapid.SampledFrom([]string{"ann", "bo"}).Draw(t, "caller"), 1, embed(request)[0]}
	}), 0, 3), Study)
	rapid.Check(t, func(t *rapid.T) {
		x, reference := NewIndex[string](), NewIndex[string]()
		for _, s := range anyCatalog().Draw(t, "skills") {
			lessons := anyLessons.Draw(t, "lessons")
			x.Put(Analyze(s.Document), s.ID, s.Signals)
			x.SetLessons(s.ID, anyLessons.Draw(t, "forgotten"))
			x.SetLessons(s.ID, lessons)
			x.SetVectors(s.ID, embed(s.Description))
			if namespaceOf(s.ID) != "c" {
				reference.Put(Analyze(s.Document), s.ID, s.Signals)
				reference.SetVectors(s.ID, embed(s.Description))
				reference.SetLessons(s.ID, lessons)
			}
		}
		x.SetPrivate("b", true)
		x.SetPrivate("c", true)

		query := Query[string]{Text: anyRequest().Draw(t, "query"), Explain: true, Private: []string{"b"}}
		if rapid.Bool().Draw(t, "hybrid") {
			query.Vectors = embed(query.Text)
		}
		require.Equal(t, reference.Search(query), x.Search(query))
	})
}
