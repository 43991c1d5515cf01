package console

import (
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/registry"
)

func (d desk) audit(v *visit) (any, error) {
	query := registry.AuditQuery{Namespace: v.field("namespace"), Skill: v.field("skill"), Action: v.field("action")}
	found, err := d.Registry.Audit(v.Context(), v.Caller, query, v.paging())
	return deskRowsOf(v, found), err
}

func (d desk) calls(v *visit) (any, error) {
	query := gateway.CallQuery{Skill: v.field("skill"), RequestID: v.field("request_id"), TraceID: v.field("trace_id")}
	found, err := d.Gateway.Calls(v.Context(), v.Caller, query, v.paging())
	return deskRowsOf(v, found), err
}
