package browse_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

const (
	rate     = "acme/get_rate"
	ratePath = "/v1/skills/" + rate
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestListsGiveEachRowOnce(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishVersions(rate, "1.0.0")
	for i := range 25 {
		h.Publish(hubtest.Manifest(fmt.Sprintf("team%c/use_rate", 'a'+i)).Needs(rate + "@^1"))
		h.PublishVersions(rate, fmt.Sprintf("1.%d.0", i+1))
		h.With(api.ScopeRead)
	}
	for path, rows := range map[string]int{
		"/v1/skills?": 26, "/v1/namespaces?": 26, "/v1/tokens?": 26, "/v1/audit?action=publish&": 51,
		ratePath + "/versions?": 26, ratePath + "/dependents?": 25,
	} {
		var seen []string
		for cursor := new(""); cursor != nil; {
			got := hubtest.Decode[api.Page[any]](h.Get(path + "limit=10&cursor=" + url.QueryEscape(*cursor)).Want(http.StatusOK))
			assert.LessOrEqual(t, len(got.Items), 10)
			for _, item := range got.Items {
				require.NotContains(t, seen, fmt.Sprint(item), path)
				seen = append(seen, fmt.Sprint(item))
			}
			cursor = got.NextCursor
		}
		assert.Len(t, seen, rows, path)
		for _, bad := range []string{"cursor=%00", "cursor=%ff", "cursor=nonsense", "limit=-1", "limit=ten"} {
			h.Get(path + bad).Refused(api.CodeMalformed)
		}
	}
}

func TestZombiesArePagedAcrossTheCallersNamespaces(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	// "a.b/" sorts before "a/", and "ab" starts with "a".
	mine := []string{"a.b/one", "a/one", "a/three", "a/two", "c/one"}
	for _, id := range append([]string{"ab/one"}, mine...) {
		h.Publish(hubtest.Manifest(id))
	}
	h.Clock.Advance(60 * hubtest.Day)
	h.Publish(hubtest.Manifest("a/fresh"))
	h.Post("/v1/admin/sweep", nil).Want(http.StatusOK)
	owner := access.Caller{Scopes: []api.Scope{api.ScopePublish}, Namespaces: access.Patterns{"a.*", "c"}}

	for limit := 1; limit <= len(mine)+1; limit++ {
		var listed []string
		for cursor := new(""); cursor != nil; {
			found, err := h.Replica.API.Browse.Zombies(owner, page.Request{Limit: &limit, Cursor: *cursor})
			require.NoError(t, err)
			for _, zombie := range found.Items {
				listed = append(listed, zombie.Namespace+"/"+zombie.Name)
			}
			cursor = found.NextCursor
		}
		assert.Equal(t, mine, listed, "limit %d", limit)
	}
}
