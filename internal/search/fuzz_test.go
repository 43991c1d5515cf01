package search

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzQuery(f *testing.F) {
	x := NewIndex[string]()
	for id, text := range map[string]string{"money/get_rate": "Converts dollars to euros. 查询今天的汇率", "text/countWords": "Counts the words of a PDF, naïvely."} {
		x.Put(Analyze(Document{ID: id, Name: id, Description: text}), id, Signals{})
		f.Add(text)
	}
	f.Add("ｄｏｌｌａｒ’s wrods_v2 \u200b匯率 😀")
	f.Fuzz(func(t *testing.T, text string) {
		hits := x.Search(Query[string]{Text: text, Explain: true})
		require.Equal(t, hits, x.Search(Query[string]{Text: text, Explain: true}))
		for _, hit := range hits {
			require.True(t, hit.Score >= 0 && hit.Score <= 1, "the score is %v", hit.Score)
		}
	})
}
