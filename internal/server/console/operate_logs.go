package console

import (
	"skillshub/internal/service/registry"
	"skillshub/internal/service/usage"
)

func (d desk) audit(v *visit) (any, error) {
	query := registry.AuditQuery{Namespace: v.field("namespace"), Skill: v.field("skill"), Action: v.field("action")}
	found, err := d.Registry.Audit(v.Context(), v.Caller, query, v.paging())
	return deskRowsOf(v, found), err
}

func (d desk) calls(v *visit) (any, error) {
	query := usage.CallQuery{Skill: v.field("skill"), RequestID: v.field("request_id"), TraceID: v.field("trace_id")}
	found, err := d.Usage.Calls(v.Context(), v.Caller, query, v.paging())
	return deskRowsOf(v, found), err
}
