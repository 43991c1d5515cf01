package hubtest

import (
	"fmt"
	"net/http"
	"slices"

	"skillshub/api"
)

// Sweep runs the sweeper, and returns SweepChanges of its reply.
func (c *Caller) Sweep(request any) []string { return SweepChanges(c.Post("/v1/admin/sweep", request)) }

// SweepChanges describes each change of a sweep as "acme/get_rate: active to zombie".
func SweepChanges(reply *Reply) (changes []string) {
	for _, change := range Decode[api.Sweep](reply.Want(http.StatusOK)).Changes {
		changes = append(changes, fmt.Sprintf("%s: %s to %s", change.Skill, change.From, change.To))
	}
	return changes
}

// ReportCalls reports identical calls to a skill. They succeeded, unless they have a code.
func (c *Caller) ReportCalls(id string, times int, code string) {
	call := api.ReportedCall{Skill: id, Status: api.StatusOK}
	if code != "" {
		call.Status, call.Code = api.StatusError, code
	}
	c.Post("/v1/usage", api.UsageReport{Calls: slices.Repeat([]api.ReportedCall{call}, times)}).Want(http.StatusAccepted)
}
