package registry_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func notes(name string, bytes int) map[string]string {
	return map[string]string{"SKILL.md": hubtest.SkillMD(name, "Keeps notes.", "Read the data."), "data.txt": name + strings.Repeat("\n", bytes)}
}

func storageOf(c *hubtest.Caller, namespace string) api.Storage {
	return hubtest.Decode[api.Storage](c.Get("/v1/namespaces/" + namespace + "/storage").Want(http.StatusOK))
}

func TestANamespaceKeepsWithinItsStorageQuota(t *testing.T) {
	h := start(t)
	assert.Equal(t, api.Storage{QuotaBytes: 1 << 30}, storageOf(h.Caller, "acme"))
	_, err := h.Client.SetStorageQuota(t.Context(), "acme", 150_000)
	require.NoError(t, err)
	h.PublishFiles("acme", notes("first", 100_000), "version=1.0.0")
	h.PublishFiles("acme", notes("first", 100_000), "version=1.0.1")
	before := storageOf(h.Caller, "acme")
	assert.InDelta(t, 105_000, before.UsedBytes, 5_000, "versions share a file")

	refused := h.Upload("acme", notes("second", 100_000), "version=1.0.0").Refused(api.CodeTooLarge)
	assert.Equal(t, "storage_quota", refused.Errors[0].Code)
	assert.Contains(t, refused.Detail, "/v1/namespaces/acme/storage")
	assert.Equal(t, before, storageOf(h.Caller, "acme"))
	h.Get("/v1/skills/acme/second").Refused(api.CodeNotFound)
	h.PublishFiles("globex", notes("second", 100_000), "version=1.0.0")

	h.Put("/v1/namespaces/acme/storage", `{"quota_bytes": 250000}`).Want(http.StatusOK)
	h.PublishFiles("acme", notes("second", 100_000), "version=1.0.0")
	assert.Contains(t, h.AuditActions("namespace=acme"), "storage_quota")
	for _, name := range []string{"first", "second"} {
		require.NoError(t, h.Client.Purge(t.Context(), "acme", name))
	}
	assert.Zero(t, storageOf(h.Caller, "acme").UsedBytes)
}

func TestPublishesAtOnceCannotPassTheQuota(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("acme/skill_0"))
	each := storageOf(h.Caller, "acme").UsedBytes
	h.Put("/v1/namespaces/acme/storage", api.StorageChange{QuotaBytes: 4 * each}).Want(http.StatusOK)
	var publishers sync.WaitGroup
	for i := 1; i < 10; i++ {
		publishers.Go(func() { h.Submit(hubtest.Manifest(fmt.Sprint("acme/skill_", i))) })
	}
	publishers.Wait()
	assert.Equal(t, 4*each, storageOf(h.Caller, "acme").UsedBytes)
}

func TestANamespaceOverItsQuotaStillServes(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0", "1.0.1")
	h.Put("/v1/namespaces/acme/storage", `{"quota_bytes": 1}`).Want(http.StatusOK)
	h.InvokeAs(rate, "ada").Want(http.StatusOK)
	h.Put(ratePath+"/versions/1.0.1/yank", nil).Want(http.StatusOK)
	h.Submit(hubtest.Manifest(rate + "@1.0.0")).Want(http.StatusOK)
	h.Submit(hubtest.Manifest(rate + "@1.0.2")).Refused(api.CodeTooLarge)
	h.Submit(hubtest.Manifest(rate+"@1.0.2"), "dry_run=true").Refused(api.CodeTooLarge)
}

func TestOnlyAHubAdminSetsAQuota(t *testing.T) {
	h := start(t)
	const path = "/v1/namespaces/acme/storage"
	h.With(api.ScopeAdmin, "acme").Put(path, `{"quota_bytes": 5}`).Refused(api.CodeForbidden)
	h.With(api.ScopePublish, "globex").Get(path).Refused(api.CodeForbidden)
	h.With(api.ScopePublish, "acme").Get(path).Want(http.StatusOK)
	h.Put(path, `{}`).Refused(api.CodeInvalidRequest, "/quota_bytes")
	h.Put("/v1/namespaces/no%20name/storage", `{"quota_bytes": 5}`).Refused(api.CodeNotFound)
}
