package hub_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestMetricsCountWhatHappened(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Submit(hubtest.Manifest(rate)).Want(http.StatusOK)
	h.Endpoint.Play(hubtest.Answer(http.StatusNotFound, nil))
	h.Submit(hubtest.Manifest(rate + "@1.0.1")).Refused(api.CodeSmokeFailed)
	h.Skill(rate)
	h.Get("/acme").Refused(api.CodeNotFound)
	h.Find("rate")
	h.Find("zebra")
	h.ReportCalls(rate, 2, "")
	h.Clock.Advance(60 * hubtest.Day)
	h.Sweep(nil)

	metrics := h.Scrape()
	for _, series := range []string{
		`http_requests_total{method="GET",route="/v1/skills/{namespace}/{name}",status="200"} 1`,
		`http_request_duration_seconds_count{method="POST",route="/v1/skills"} 3`,
		`publishes_total{outcome="created"} 1`, `publishes_total{outcome="unchanged"} 1`, `publishes_total{outcome="smoke_failed"} 1`,
		`smoke_invokes_total{result="passed"} 1`, `smoke_invokes_total{result="not_found"} 1`,
		`discovery_duration_seconds_count{mode="lexical"} 2`, `discovery_empty_total 1`,
		`reported_calls_total{outcome="success"} 2`,
		`skills{state="active"} 0`, `skills{state="zombie"} 1`,
		`sweeper_runs_total{outcome="ok"} 1`, `sweeper_changes_total{from="active",to="zombie"} 1`,
		`snapshot_lag_seconds `, `db_pool_connections{state="idle"} `,
	} {
		assert.Contains(t, metrics, "\nskillshub_"+series)
	}
	assert.NotContains(t, metrics, "acme")
}
