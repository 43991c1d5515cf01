package plugin_test

import (
	"net/http"
	"testing"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestAJobsDelegateKeepsTheJobsReach(t *testing.T) {
	for _, category := range []string{"plain", "dangerous"} {
		t.Run(category, func(t *testing.T) {
			w := start(t)
			w.Publish(calltest.Idempotent("payroll/get_pay"))
			w.Publish(calltest.Idempotent("acme/get_part"))
			whole := calltest.Serve(t, w.Hub, calltest.Idempotent("acme/get_all").With("category", category).
				Needs("payroll/get_pay@^1", "acme/get_part@^1"))
			w.install(w.plugin("kit", "1.0.0", "get_fee").with("jobs.yaml", job("daily", "acme/get_all")))
			for _, namespace := range []string{"acme", "payroll"} {
				w.Put("/v1/namespaces/"+namespace, `{"visibility": "private"}`).Want(http.StatusOK)
			}

			w.Post("/v1/schedules/acme:kit:daily/runs", nil).Want(http.StatusAccepted)
			if category == "dangerous" {
				parked := func() []api.Approval { return hubtest.Items[api.Approval](w.Caller, "/v1/approvals") }
				hubtest.Eventually(t, "the job's call is parked", func() bool { return len(parked()) > 0 })
				calltest.Decide(w.With(api.ScopeApprove, "acme"), parked()[0].TaskID, api.DecisionApprove).Want(http.StatusOK)
			}
			calltest.AwaitCalls(t, whole, 1)
			delegate := w.As(calltest.Invoked(whole)[0].Request.Header.Get(api.HeaderDelegate))
			calltest.Served(t, calltest.Post(delegate, "acme/get_part", calltest.Hello))
			calltest.Refused(t, calltest.Post(delegate, "payroll/get_pay", calltest.Hello), api.CodeNotFound)
		})
	}
}
