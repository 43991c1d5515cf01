package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"skillshub/api"
)

// mostIndented bounds the JSON that is indented, which deep nesting can make a hundred times longer.
const mostIndented = 64 << 10

func (d desk) approvals(v *visit) (any, error) {
	state := cmp.Or(v.field("state"), api.ApprovalPending)
	found, err := d.Approvals.List(v.Context(), v.Caller, state, v.paging())
	return struct {
		deskRows[api.Approval]
		State  string
		States []string
	}{deskRowsOf(v, found), state, []string{api.ApprovalPending, api.ApprovalApproved, api.ApprovalRejected, api.ApprovalExpired}}, err
}

// approval is the question that comes before a decision: no list has a button for one.
func (d desk) approval(v *visit) (any, error) {
	found, err := d.Approvals.Get(v.Context(), v.Caller, v.param("id"))
	if err != nil {
		return nil, err
	}
	context, err := json.Marshal(found.Context)
	return struct {
		api.Approval
		ExactParams, ExactContext string
	}{found, exactJSON(found.Params), exactJSON(context)}, err
}

func (d desk) decide(v *visit) (deskOutcome, error) {
	decided, err := d.Approvals.Decide(v.Context(), v.Caller, v.param("id"), api.Decision{Decision: v.sent("do"), Reason: v.sent("reason")})
	return deskOutcome{said: fmt.Sprintf("The call to %s is %s.", decided.Skill, decided.State), next: "/operate/approvals"}, err
}

// exactJSON keeps every digit and the keys' order, and spells out the characters
// that would be unseen or would reorder their neighbours: what is read is what is approved.
func exactJSON(raw []byte) string {
	var spaced bytes.Buffer
	if len(raw) <= mostIndented && json.Indent(&spaced, raw, "", "  ") == nil {
		raw = spaced.Bytes()
	}
	var out strings.Builder
	for _, c := range string(raw) {
		if c == '\n' || unicode.IsPrint(c) && !unicode.In(c, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			out.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
