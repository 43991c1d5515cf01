package gateway

import "skillshub/api"

// effects is the one record of what a call may have done outside the hub. It only grows.
// Claims, fallback and the caller all go by it to decide whether a retry is safe.
type effects struct {
	// sends counts the times that a skill or an approver may have received the call. A claim
	// is freed only if there was none while it was held.
	sends int
	// mayHaveActed is true once the call may have changed something. No fallback follows that.
	mayHaveActed bool
}

// recordSend notes that the call may have been received. acts is false if receiving it twice does no harm.
func (e *effects) recordSend(acts bool) {
	e.sends++
	e.mayHaveActed = e.mayHaveActed || acts
}

// recordRepeat notes that an earlier call with the same request_id holds a claim. That
// call may have been sent, so a claim that encloses this one must not be freed.
func (e *effects) recordRepeat() { e.sends++ }

// recordClaimedTier follows a tier that ran under its own claim. Whether this call or an
// earlier one with its request_id was sent there, the tier may have acted.
func (e *effects) recordClaimedTier(before effects) {
	e.mayHaveActed = e.mayHaveActed || e.sentSince(before)
}

func (e *effects) sentSince(before effects) bool { return e.sends > before.sends }

// report copies the record to a reply. first is the tier that was asked for, or nil.
func (e *effects) report(reply *Reply, first *target) {
	reply.MayHaveActed = reply.MayHaveActed || e.mayHaveActed
	if first != nil && reply.Code == string(api.CodeOutcomeUnknown) {
		// The record was lost with the outcome, so go by what the call could have reached.
		reply.MayHaveActed = first.acts() || len(first.manifest.Fallback) > 0
	}
}
