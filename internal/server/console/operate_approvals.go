package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"skillshub/api"
)

// Larger JSON is not indented, because deep nesting can make it a hundred times longer.
const maxIndented = 64 << 10

const maxPreview = 160

// approvalsPage lists the parked calls in one State.
type approvalsPage struct {
	listPage[api.Approval]
	State  string
	States []string
}

// Preview gives the start of a call's params, on one line.
func (approvalsPage) Preview(params []byte) string {
	start := fmt.Sprintf("%.*s", maxPreview, params)
	if len(start) < len(params) {
		start += "…"
	}
	return escapeJSON(strings.ReplaceAll(start, "\n", " "), visibleInParams)
}

func (o operator) approvals(v *visit) (any, error) {
	state := cmp.Or(v.field("state"), api.ApprovalPending)
	found, err := o.Approvals.List(v.Context(), v.Caller, state, v.paging())
	states := []string{api.ApprovalPending, api.ApprovalApproved, api.ApprovalRejected, api.ApprovalExpired}
	return approvalsPage{listPageOf(v, found), state, states}, err
}

// approval shows one call in full. It doubles as the confirmation, so the list has no approve button.
func (o operator) approval(v *visit) (any, error) {
	found, err := o.Approvals.Get(v.Context(), v.Caller, v.param("id"))
	if err != nil {
		return nil, err
	}
	context, err := json.Marshal(found.Context)
	return struct {
		api.Approval
		ExactParams, ExactContext string
	}{found, exactJSON(found.Params), exactJSON(context)}, err
}

func (o operator) decide(v *visit) (actionResult, error) {
	decision := api.Decision{Decision: v.posted("do"), Reason: v.posted("reason")}
	decided, err := o.Approvals.Decide(v.Context(), v.Caller, v.param("id"), decision)
	result := actionResult{message: fmt.Sprintf("The call to %s is %s.", decided.Skill, decided.State), next: "/operate/approvals"}
	if decided.State == api.ApprovalApproved {
		// Its own page tells how it ends.
		result.next += "/" + url.PathEscape(decided.TaskID)
	}
	return result, err
}

// exactJSON shows JSON so that the approver reads exactly what will be sent. It keeps every digit and the
// order of keys, and escapes characters that are invisible or reorder text.
func exactJSON(raw []byte) string {
	var spaced bytes.Buffer
	if len(raw) <= maxIndented && json.Indent(&spaced, raw, "", "  ") == nil {
		raw = spaced.Bytes()
	}
	return escapeJSON(string(raw), visibleInParams)
}

func visibleInParams(c rune) bool {
	return c == '\n' || unicode.IsPrint(c) && !unicode.In(c, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
