package registry_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestRenamedSkillAnswersWithItsSuccessor(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	change := api.StateChange{State: api.StateRetired, Reason: "renamed", Successor: "acme/fetch-rate"}
	h.Put(ratePath+"/state", change).Refused(api.CodeInvalidRequest, "/successor")
	h.PublishVersions("acme/fetch_rate", "1.0.0")
	h.Put(ratePath+"/state", change).Want(http.StatusOK)

	problem := h.Anonymous().Get(ratePath).Refused(api.CodeSkillRetired)
	assert.Equal(t, "renamed", problem.Reason)
	assert.Equal(t, "acme/fetch_rate", problem.Successor)
	assert.Equal(t, []string{"acme/fetch_rate"}, h.Find("get_rate"))
	assert.Len(t, hubtest.Items[api.Skill](h.Caller, "/v1/skills?state=retired"), 1)
	for _, path := range []string{"/versions", "/versions/1.0.0", "/versions/1.0.0/manifest"} {
		h.Get(ratePath + path).Want(http.StatusOK)
	}
	h.Submit(hubtest.Manifest(rate + "@1.0.1")).Refused(api.CodeSkillRetired)
}

func TestRetiringKeepsWhatTheDeprecationSaid(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.PublishVersions("acme/fetch_rate", "1.0.0")
	h.Put(ratePath+"/state", api.StateChange{State: api.StateDeprecated, Reason: "renamed", Successor: "acme/fetch_rate"}).Want(http.StatusOK)
	assert.Contains(t, h.Find("rate"), rate)

	h.Delete(ratePath).Want(http.StatusOK)
	problem := h.Get(ratePath).Refused(api.CodeSkillRetired)
	assert.Equal(t, "acme/fetch_rate", problem.Successor)
	assert.Equal(t, "renamed", problem.Reason)
}

func TestRestoreRerunsTheSmokeInvoke(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Delete(ratePath).Want(http.StatusOK)
	h.Endpoint.Play(hubtest.Answer(http.StatusNotFound, nil))
	h.Put(ratePath+"/state", `{"state": "active"}`).Refused(api.CodeSmokeFailed)
	h.Get(ratePath).Refused(api.CodeSkillRetired)

	h.Endpoint.Play(hubtest.Echo)
	h.Put(ratePath+"/state", `{"state": "zombie"}`).Refused(api.CodeInvalidRequest, "/state")
	h.Put(ratePath+"/state", `{"state": "active"}`).Want(http.StatusOK)
	assert.Equal(t, []string{rate}, h.Find("rate"))
}

func TestPurgeKeepsTheNamesSpentAndTheAuditTrail(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.With(api.ScopePublish, "acme").Delete(ratePath + "?purge=true").Refused(api.CodeForbidden)
	h.Delete(ratePath + "?purge=true").Want(http.StatusNoContent)
	h.Delete(ratePath + "?purge=true").Want(http.StatusNoContent)
	assert.Equal(t, []string{"state_change", "purge", "publish"}, h.AuditActions("skill="+rate))

	h.Get(ratePath).Refused(api.CodeSkillRetired)
	h.Get(ratePath + "/versions/1.0.0/manifest").Refused(api.CodeNotFound)
	assert.Empty(t, hubtest.Items[api.Skill](h.Caller, "/v1/skills?state=retired"))
	h.Submit(hubtest.Manifest(rate)).Refused(api.CodeVersionExists)
	h.Submit(hubtest.Manifest(rate + "@2.0.0")).Refused(api.CodeConflict)
	h.Put(ratePath+"/state", `{"state": "active"}`).Refused(api.CodeConflict)
	assert.Len(t, h.Endpoint.Calls(), 1)
}
