package console

import (
	"skillshub/internal/service/registry"
	"skillshub/internal/service/usage"
)

func (o operator) audit(v *visit) (any, error) {
	query := registry.AuditQuery{Namespace: v.field("namespace"), Skill: v.field("skill"), Action: v.field("action")}
	found, err := o.Registry.Audit(v.Context(), v.Caller, query, v.paging())
	return listPageOf(v, found), err
}

func (o operator) calls(v *visit) (any, error) {
	query := usage.CallQuery{
		Skill: v.field("skill"), RequestID: v.field("request_id"), TraceID: v.field("trace_id"),
		Caller: v.field("caller"), Failed: v.field("failed") != "",
	}
	found, err := o.Usage.Calls(v.Context(), v.Caller, query, v.paging())
	return listPageOf(v, found), err
}
