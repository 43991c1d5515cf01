package approval

import (
	"bytes"
	"encoding/json"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/limits"
)

// outcomeOf reads what became of an approved call from the start of its envelope, so that a list loads no large result.
func outcomeOf(a postgres.Approval) *api.ApprovalOutcome {
	if a.State != api.ApprovalApproved {
		return nil
	}
	outcome := &api.ApprovalOutcome{Status: api.StatusInProgress}
	fields := map[any]any{"status": &outcome.Status, "code": &outcome.Code, "message": &outcome.Message}
	decoder := json.NewDecoder(bytes.NewReader(a.ReplyHead))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		name, _ := decoder.Token() // if the name is cut, reading its value fails too
		into, wanted := fields[name]
		if !wanted {
			into = new(json.RawMessage)
		}
		err = decoder.Decode(into)
	}
	if outcome.Status == api.StatusOK || outcome.Status == api.StatusInProgress {
		outcome.Code, outcome.Message = "", ""
	}
	limits.CutFailure(&outcome.Code, &outcome.Message)
	return outcome
}
