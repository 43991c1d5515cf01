package discovery_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// grouped gives each hit with its copies, as "a/x b/x".
func grouped(c *hubtest.Caller, params string) (groups []string) {
	for _, hit := range discover(c, params).Results {
		groups = append(groups, strings.Join(append([]string{hit.Namespace + "/" + hit.Name}, hit.Copies...), " "))
	}
	return groups
}

func hide(h *hubtest.Hub, namespace string) {
	h.Put("/v1/namespaces/"+namespace, map[string]any{"visibility": "private"}).Want(http.StatusOK)
}

func TestCopiesCollapseIntoOneHit(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for _, ref := range []string{"a/rate", "b/rate@2.0.0", "secret/rate", "z/rate_card"} {
		h.Publish(hubtest.Manifest(ref))
	}
	hide(h, "secret")

	assert.Equal(t, []string{"a/rate b/rate secret/rate", "z/rate_card"}, grouped(h.Caller, "q=rate&limit=2"))
	assert.Equal(t, []string{"a/rate b/rate", "z/rate_card"}, grouped(h.Anonymous(), "limit=2"))
	assert.Equal(t, []string{"b/rate a/rate"}, grouped(h.Anonymous(), "q=b/rate&limit=1"))
	assert.Equal(t, []string{"b/rate"}, grouped(h.Caller, "q=rate&namespace=b"))
	assert.Equal(t, []string{"a/rate", "b/rate"}, grouped(h.Caller, "q=rate&limit=2&collapse=false"))

	h.Put("/v1/skills/a/rate/state", api.StateChange{State: api.StateDeprecated}).Want(http.StatusOK)
	assert.Equal(t, []string{"b/rate a/rate"}, grouped(h.Anonymous(), "q=rate&limit=1"))
	h.Publish(hubtest.Manifest("b/rate@2.0.1").With("description", "Gives a rate."))
	assert.Equal(t, []string{"a/rate", "b/rate"}, grouped(h.Anonymous(), "q=rate&limit=2"))
}

func TestSkillsThatOnlyLookAlikeStayApart(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("a/rate"))
	h.Publish(hubtest.Manifest("b/rate").With("input_schema", hubtest.Object("text", "currency")))
	h.Publish(hubtest.Manifest("c/rate").With("permissions", []string{"network:web"}))
	h.Publish(hubtest.Manifest("d/rate").Without("description"))
	h.Publish(hubtest.Manifest("e/rate").Without("description"))
	for namespace, notes := range map[string]string{"p": "one", "q": "one", "r": "two"} {
		h.PublishFiles(namespace, map[string]string{"SKILL.md": hubtest.SkillMD("rate", "Rates a text.", "Read notes.md."), "notes.md": notes})
	}
	want := []string{"a/rate", "b/rate", "c/rate", "d/rate", "e/rate", "p/rate q/rate", "r/rate"}
	assert.Equal(t, want, grouped(h.Caller, "q=rate"))
	assert.Equal(t, want, grouped(h.Join().Caller, "q=rate"))
}

func TestALongListOfCopiesIsCut(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for i := range 23 {
		h.Publish(hubtest.Manifest(fmt.Sprintf("team%c/rate", 'a'+i)))
	}
	hits := discover(h.Caller, "q=rate").Results
	require.Len(t, hits, 1)
	assert.Len(t, hits[0].Copies, 20)
	assert.Equal(t, 2, hits[0].MoreCopies)
}

func TestWhyGivesTheRankOrWhatRemovedASkill(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for _, ref := range []string{"a/report", "b/report", "a/report_card", "a/zebra", "a/old", "secret/plan"} {
		h.Publish(hubtest.Manifest(ref))
	}
	for _, period := range []string{"daily", "weekly"} {
		h.Publish(hubtest.Manifest("a/digest_"+period).With("keywords", []string{period}))
	}
	hide(h, "secret")
	h.Delete("/v1/skills/a/old").Want(http.StatusOK)
	h.Put("/v1/namespaces/a/toolsets/set", api.ToolsetSettings{Skills: []string{"a/zebra"}})

	for params, want := range map[string]api.Why{
		"q=report&why=a/report":                      {Outcome: api.WhyShown, Rank: 1},
		"q=report&why=A/report-card&limit=1":         {Outcome: api.WhyBelowLimit, Rank: 2},
		"q=report&why=a/report_card&min_score=0.96":  {Outcome: api.WhyLowScore},
		"q=report&why=b/report":                      {Outcome: api.WhyCopy, Instead: "a/report"},
		"q=report&why=a/zebra":                       {Outcome: api.WhyNoMatch},
		"q=report&why=a/report&kind=script&tag=x":    {Outcome: api.WhyFiltered, Filters: []string{"kind", "tag"}},
		"q=report&why=a/report&toolset=a/set":        {Outcome: api.WhyFiltered, Filters: []string{"toolset"}},
		"q=make+my+weekly+digest&why=a/digest_daily": {Outcome: api.WhyNearDuplicate, Instead: "a/digest_weekly"},
		"why=b/report&collapse=false&namespace=b":    {Outcome: api.WhyShown, Rank: 1},
	} {
		got := discover(h.Caller, params).Why
		require.NotNil(t, got.Explanation, params)
		assert.Contains(t, got.Message, got.Skill, params)
		assert.Equal(t, want, api.Why{Outcome: got.Outcome, Rank: got.Rank, Filters: got.Filters, Instead: got.Instead}, params)
	}
	assert.Equal(t, api.WhyRetired, discover(h.Caller, "q=old&why=a/old").Why.Outcome)
	h.Get("/v1/skills/discover?why=report").Refused(api.CodeMalformed, "/why")

	ask := func(id string) string { return string(h.Anonymous().Get("/v1/skills/discover?q=plan&why=" + id).Body) }
	assert.Contains(t, ask("secret/none"), `"not_found"`)
	assert.Equal(t, strings.ReplaceAll(ask("secret/none"), "secret/none", "secret/plan"), ask("secret/plan"))
}
