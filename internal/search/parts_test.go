package search

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachPartsSkillIsAmongTheFirstHits(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ query, crowd, second, third string }{
		{
			"Build the quarterly regional sales revenue report and translate the text. Then send an email.",
			"Builds the quarterly regional sales revenue report", "Translates text", "Sends an email",
		},
		{"生成本季度各地区销售收入报表，然后翻译文章。发送邮件", "生成本季度各地区销售收入报表", "翻译文章", "发送邮件"},
	} {
		skills := []skill{live("acme/second", c.second), live("acme/third", c.third)}
		for i := range 12 {
			skills = append(skills, live(fmt.Sprintf("team%d/quarterly-regional-sales-revenue", i), c.crowd))
		}
		for i := range 200 {
			skills = append(skills, live(fmt.Sprintf("other/filler%d", i), "Waters plants"))
		}
		x := indexOf(skills...)
		query := Query[string]{Text: c.query, Limit: 4, Explain: true}
		hits := x.Search(query)
		require.Subset(t, ids(hits), []string{"team0/quarterly-regional-sales-revenue", "acme/second", "acme/third"}, c.query)
		assert.NotEmpty(t, hits[slices.Index(ids(hits), "acme/third")].Explanation.Part)

		query.Accept = func(id string) bool { return id != "acme/third" }
		assert.NotContains(t, ids(x.Search(query)), "acme/third")
	}
}
