package api

import (
	"encoding/json"
	"time"
)

// The states of an approval.
const (
	ApprovalPending  = "pending"
	ApprovalApproved = "approved"
	ApprovalRejected = "rejected"
	ApprovalExpired  = "expired"
)

// Approval is a parked call, exactly as it will be made.
type Approval struct {
	TaskID     string          `json:"task_id"`
	State      string          `json:"state"`
	Skill      string          `json:"skill"`
	Version    string          `json:"version"`
	Caller     string          `json:"caller"`
	CallerName string          `json:"caller_name"`
	Params     json.RawMessage `json:"params"`
	Context    map[string]any  `json:"context"`
	// Hook names the hook that parked it, and Message is that hook's.
	Hook      string    `json:"hook"`
	Message   string    `json:"message,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	// DecidedBy is the name of whoever approved or rejected it.
	DecidedBy string `json:"decided_by,omitempty"`
	Reason    string `json:"reason,omitempty"`
}

// The values of Decision.Decision.
const (
	DecisionApprove = "approve"
	DecisionReject  = "reject"
)

// Decision settles a parked call.
type Decision struct {
	Decision string `json:"decision"`
	// Reason is audited, and a rejected caller reads it.
	Reason string `json:"reason,omitempty"`
}
