package gateway

import (
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

const maxReason = 1000

var approvalStates = []string{api.ApprovalPending, api.ApprovalApproved, api.ApprovalRejected, api.ApprovalExpired}

// Approvals pages through the parked calls that the caller may decide, newest first.
func (s *Service) Approvals(ctx context.Context, caller access.Caller, state string, request page.Request) (api.Page[api.Approval], error) {
	if err := caller.Require(api.ScopeApprove); err != nil {
		return api.Page[api.Approval]{}, err
	}
	if state != "" && !slices.Contains(approvalStates, state) {
		return api.Page[api.Approval]{}, api.Refuse(api.CodeMalformed, api.Faultf("/state", "enum", "state is %.70q: give one of %q", state, approvalStates))
	}
	window, before, err := request.OpenNewestFirst("approvals")
	if err != nil {
		return api.Page[api.Approval]{}, err
	}
	rows, err := s.Store.Approvals(ctx, postgres.ApprovalFilter{Within: caller.Namespaces, State: state, Before: before, Most: window.Limit + 1})
	stored := page.Numbered(window, rows, func(row postgres.Approval) int64 { return row.Number })
	shown := api.Page[api.Approval]{Items: make([]api.Approval, len(stored.Items)), NextCursor: stored.NextCursor}
	for i, row := range stored.Items {
		shown.Items[i] = describeApproval(row)
	}
	return shown, err
}

// Approval returns one parked call, to those who may decide it.
func (s *Service) Approval(ctx context.Context, caller access.Caller, taskID string) (api.Approval, error) {
	approval, err := s.findApproval(ctx, caller, taskID)
	if err != nil {
		return api.Approval{}, err
	}
	return describeApproval(*approval), nil
}

// Decide approves or rejects a parked call. The first decision stands.
func (s *Service) Decide(ctx context.Context, caller access.Caller, taskID string, decision api.Decision) (api.Approval, error) {
	approval, err := s.findApproval(ctx, caller, taskID)
	if err != nil {
		return api.Approval{}, err
	}
	state, known := map[string]string{api.DecisionApprove: api.ApprovalApproved, api.DecisionReject: api.ApprovalRejected}[decision.Decision]
	switch {
	case !known:
		return api.Approval{}, api.Refuse(api.CodeInvalidRequest, api.Faultf("/decision", "enum", `decision is %.70q: give "approve" or "reject"`, decision.Decision))
	case len(decision.Reason) > maxReason:
		return api.Approval{}, api.Refuse(api.CodeInvalidRequest, api.Faultf("/reason", "too_long", "the reason has %d bytes: shorten it to %d", len(decision.Reason), maxReason))
	case s.Auth.SSO.Same(caller.ID, approval.Call.Caller.ID):
		return api.Approval{}, api.Problemf(api.CodeForbidden, "this token made the call: another must decide it")
	case !s.Now().Before(approval.ExpiresAt):
		// Which settles it, in case its poll is late.
		if _, err := s.settleApproval(ctx, expirer, approval, api.ApprovalExpired, ""); err != nil {
			return api.Approval{}, err
		}
	default:
		if settled, err := s.settleApproval(ctx, caller, approval, state, decision.Reason); settled || err != nil {
			return describeApproval(*approval), err
		}
	}
	if approval, err = s.findApproval(ctx, caller, taskID); err != nil {
		return api.Approval{}, err
	}
	return api.Approval{}, api.Problemf(api.CodeConflict, "the call is already %s, and stays so", approval.State)
}

var expirer = access.System("expiry")

func (s *Service) settleApproval(ctx context.Context, by access.Caller, approval *postgres.Approval, state, reason string) (settled bool, err error) {
	decided := *approval
	decided.State, decided.DecidedBy, decided.Reason = state, by.Name, reason
	task, err := s.Store.Task(ctx, approval.TaskID)
	if task == nil {
		return false, err
	}
	reply := []byte(jsonyaml.ValueOf(task.Reply).With("message", jsonyaml.Quote("the call is "+state)))
	err = s.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if settled, err = tx.Decide(ctx, decided, reply, s.Now()); !settled {
			return err
		}
		return tx.Audit(ctx, by, s.Now(), approvalAct(state, decided))
	})
	if err == nil && settled {
		*approval = decided
		s.Metrics.Approvals.WithLabelValues(state).Inc()
	}
	return settled, err
}

func approvalAct(state string, approval postgres.Approval) postgres.Act {
	subject := approval.Call.Skill
	return postgres.Act{
		Action: "approval_" + state, Subject: skill.ID{Namespace: subject.Namespace, Name: subject.Name}, Version: subject.Version,
		Detail: map[string]any{"task_id": approval.TaskID, "caller": approval.Call.Caller.ID, "hook": approval.Call.Hook, "reason": approval.Reason},
	}
}

func (s *Service) findApproval(ctx context.Context, caller access.Caller, taskID string) (*postgres.Approval, error) {
	if err := caller.Require(api.ScopeApprove); err != nil {
		return nil, err
	}
	approval, err := s.Store.Approval(ctx, taskID)
	if err == nil && (approval == nil || !caller.Can(api.ScopeApprove, approval.Call.Skill.Namespace)) {
		return nil, api.Problemf(api.CodeNotFound, "there is no parked call %.70q for this token: GET /v1/approvals lists them", taskID)
	}
	return approval, err
}

func describeApproval(a postgres.Approval) api.Approval {
	return api.Approval{
		TaskID: a.TaskID, State: a.State, Skill: a.Call.Skill.ID, Version: a.Call.Skill.Version,
		Caller: a.Call.Caller.ID, CallerName: a.Call.Caller.Name, Params: a.Call.Params, Context: a.Call.Context,
		Hook: a.Call.Hook, Message: a.Message, CreatedAt: a.Call.At, ExpiresAt: a.ExpiresAt, DecidedBy: a.DecidedBy, Reason: a.Reason,
	}
}
