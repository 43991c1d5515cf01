package registry_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/testkit/hubtest"
)

// seedVersions stores rate from 1.0.1 up, and stops h. Only a replica that joins afterwards has them all.
func seedVersions(h *hubtest.Hub, count int) {
	h.PublishVersions(rate, "1.0.1")
	h.Stop()
	h.Exec(`INSERT INTO versions
		SELECT copy.* FROM versions v, generate_series(2, $1::int) n,
			json_populate_record(v, json_build_object('key', '1.0.' || n, 'version', '1.0.' || n)) copy`, count)
	h.Exec("UPDATE skills SET current_version = $1", fmt.Sprint("1.0.", count))
}

func TestTheThousandthVersionReadsNoOthers(t *testing.T) {
	first := start(t)
	seedVersions(first, 999)
	h, bytesRead := first.JoinMetered()
	assert.Less(t, bytesRead(func() { h.Publish(hubtest.Manifest(rate+"@1.1.0").With("title", "Newest")) }), 64<<10)
	assert.Len(t, h.Replica.API.Catalog.EntriesIn("acme")[0].Releases, 1000)
	assert.Equal(t, "Newest", h.Replica.API.Catalog.EntriesIn("acme")[0].Title)

	// The version that becomes current has not changed itself.
	h.Put(ratePath+"/versions/1.1.0/yank", nil).Want(http.StatusOK)
	assert.Equal(t, "1.0.999", h.Replica.API.Catalog.EntriesIn("acme")[0].Current.Version.String())
	assert.Empty(t, h.Replica.API.Catalog.EntriesIn("acme")[0].Title)
}

func BenchmarkPublish(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint("versions=", count), func(b *testing.B) {
			first := hubtest.Start(b)
			seedVersions(first, count)
			h := first.Join()
			b.ReportAllocs()
			for patch := 0; b.Loop(); patch++ {
				h.PublishVersions(rate, fmt.Sprint("1.1.", patch))
			}
		})
	}
}
