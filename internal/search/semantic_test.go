package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A model makes up vectors whose cosine is about floor for texts on different
// topics, and halfway from there to 1 for texts on the same.
type model struct {
	floor float64
	noise *rand.Rand
}

func (m model) embed(topic uint64) [][]float32 {
	const size = 300
	meaning := rand.New(rand.NewPCG(topic, 1))
	vector := make([]float32, size)
	for i := range vector {
		own := (sign(meaning) + sign(m.noise)) / math.Sqrt2
		vector[i] = float32(math.Sqrt(m.floor)+math.Sqrt(1-m.floor)*own) / float32(math.Sqrt(size))
	}
	var squares float64
	for _, component := range vector {
		squares += float64(component * component)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return [][]float32{vector}
}

func sign(r *rand.Rand) float64 { return float64(2*r.IntN(2) - 1) }

func newModel(floor float64) model { return model{floor, rand.New(rand.NewPCG(7, 7))} }

// catalog has skill N on topic N.
func (m model) catalog(size int) *Index[string] {
	x := NewIndex[string]()
	for i := range size {
		s := live(fmt.Sprintf("acme/skill%d", i), "Described in English")
		x.Put(Analyze(s.Document), s.ID, s.Signals)
		x.SetVectors(s.ID, m.embed(uint64(i)))
	}
	return x
}

func TestOneThresholdServesAnyModelAndCatalog(t *testing.T) {
	t.Parallel()
	for _, floor := range []float64{0, 0.4, 0.8} {
		for _, size := range []int{2, 5, 3000} {
			m := newModel(floor)
			x := m.catalog(size)
			query := Query[string]{Text: "查询汇率", MinScore: 0.35, Vectors: m.embed(1)}
			assert.Equal(t, []string{"acme/skill1"}, ids(x.Search(query)), "floor %v, %d skills", floor, size)
			query.Vectors = m.embed(math.MaxUint32)
			assert.Empty(t, x.Search(query), "floor %v, %d skills", floor, size)
		}
	}
}

func TestLoneSkillIsFoundButNotVouchedFor(t *testing.T) {
	t.Parallel()
	m := newModel(0.8)
	hits := m.catalog(1).Search(Query[string]{Text: "查询汇率", Vectors: m.embed(0), Explain: true})
	require.Len(t, hits, 1)
	assert.Less(t, hits[0].Score, 0.35)
	assert.Equal(t, &hits[0].Score, hits[0].Explanation.Meaning)
}

func TestSkillWithoutUsableVectorsCompetesByItsWords(t *testing.T) {
	t.Parallel()
	m := newModel(0.8)
	x, fresh := m.catalog(20), live("acme/fx", "Converts currency")
	x.Put(Analyze(fresh.Document), fresh.ID, fresh.Signals)
	query := Query[string]{Text: "convert currency", Limit: 1}
	want := x.Search(query)
	query.Vectors = m.embed(99)
	for _, vectors := range [][][]float32{nil, {{1, 0}}, {{1}, {0, 1}}, {{float32(math.NaN())}}, {make([]float32, 300)}} {
		x.SetVectors(fresh.ID, vectors)
		assert.Equal(t, want, x.Search(query))
	}
}

func TestUpdateKeepsVectorsAndPutDropsThem(t *testing.T) {
	t.Parallel()
	m := newModel(0)
	x, s := m.catalog(5), live("acme/skill1", "")
	query := Query[string]{Text: "查询汇率", MinScore: 0.35, Vectors: m.embed(1)}
	x.Update(s.ID, s.ID, s.Signals)
	assert.Equal(t, []string{s.ID}, ids(x.Search(query)))
	x.Put(Analyze(s.Document), s.ID, s.Signals)
	assert.Empty(t, x.Search(query))
}

func TestPassagesAreFewAndPositive(t *testing.T) {
	t.Parallel()
	doc := Document{
		Name: "exchange-rate", Title: "ExchangeRate", Description: "Converts currency.",
		Intents: []string{"euros in yen", "euros in yen"}, Examples: []string{"美元汇率"}, Negatives: []string{"buy shares"},
	}
	assert.Equal(t, []string{"exchange rate. Converts currency.", "euros in yen", "美元汇率"}, Passages(doc))
	for i := range 100 {
		doc.Intents = append(doc.Intents, fmt.Sprint("request ", i))
	}
	assert.Len(t, Passages(doc), 1+maxSampleRequests)
	assert.Empty(t, QueryPassages(" \n"))
}
