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

// Approval is a call that waits for a person's decision, exactly as it will be sent.
type Approval struct {
	TaskID     string          `json:"task_id"`
	State      string          `json:"state"`
	Skill      string          `json:"skill"`
	Version    string          `json:"version"`
	Caller     string          `json:"caller"`
	CallerName string          `json:"caller_name"`
	Params     json.RawMessage `json:"params"`
	Context    map[string]any  `json:"context"`
	// Omitted is true if a list left out a large call's params and context. Get the approval by its id to see them.
	Omitted bool `json:"omitted,omitempty"`
	// Hook is the hook that required the approval, and Message is that hook's message.
	Hook      string    `json:"hook"`
	Message   string    `json:"message,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	// DecidedBy is the name of whoever approved or rejected it.
	DecidedBy string `json:"decided_by,omitempty"`
	Reason    string `json:"reason,omitempty"`
	// Outcome is set once the call is approved.
	Outcome *ApprovalOutcome `json:"outcome,omitempty"`
}

// ApprovalOutcome is what became of an approved call. Its result is for the caller alone.
type ApprovalOutcome struct {
	Status Status `json:"status"`
	// Code and Message say why it failed.
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
}

// The values of Decision.Decision.
const (
	DecisionApprove = "approve"
	DecisionReject  = "reject"
)

// Decision approves or rejects a waiting call.
type Decision struct {
	Decision string `json:"decision"`
	// Reason goes in the audit log and, on a rejection, to the caller.
	Reason string `json:"reason,omitempty"`
}
