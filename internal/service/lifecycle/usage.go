package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/learning"
)

const (
	maxReportedCalls = 1000
	maxRequestID     = 200
	maxDurationMS    = 86_400_000
)

var reportable = []api.Status{api.StatusOK, api.StatusError, api.StatusTimeout, api.StatusInProgress}

// Report counts calls that bypassed the gateway. It accepts all of them or none.
func (s *Service) Report(ctx context.Context, caller access.Caller, report api.UsageReport) (api.UsageReceipt, error) {
	if !caller.Has(api.ScopePublish) {
		if err := caller.Require(api.ScopeInvoke); err != nil {
			return api.UsageReceipt{}, err
		}
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return api.UsageReceipt{}, err
	}
	bySkill, err := s.checkReport(caller, report)
	if err != nil {
		return api.UsageReceipt{}, err
	}

	var total health.Tally
	var revived []api.Transition
	counted := map[skill.ID][]api.ReportedCall{}
	err = s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		locked, err := tx.LockSkills(ctx, slices.Collect(maps.Keys(bySkill))...)
		if err != nil {
			return err
		}
		now := s.Now()
		for _, stored := range locked {
			if counted[stored.ID], err = s.newCalls(ctx, tx, caller, stored, bySkill[stored.ID]); err != nil {
				return err
			}
			tally, err := s.tallyReport(ctx, tx, caller, stored, counted[stored.ID])
			if err != nil {
				return err
			}
			total.Add(tally)
			change, err := RecordUsage(ctx, tx, stored.Skill, now, tally)
			if err != nil {
				return err
			}
			revived = append(revived, change...)
		}
		return nil
	})
	if err != nil {
		return api.UsageReceipt{}, err
	}
	s.logChanges(ctx, revived)
	s.teach(caller, counted)
	counts := map[health.Outcome]int64{health.Success: total.Successes, health.Refusal: total.Refusals, health.Failure: total.Failures}
	for outcome, count := range counts {
		s.Metrics.ReportedCalls.WithLabelValues(string(outcome)).Add(float64(count))
	}
	return api.UsageReceipt{Accepted: int(total.Calls()), Duplicates: len(report.Calls) - int(total.Calls())}, nil
}

// RecordUsage adds tallies to a locked skill's record. If they revive a zombie,
// that happens at once, not at the next sweep.
func RecordUsage(ctx context.Context, tx *postgres.Tx, locked *skill.Skill, now time.Time, tallies ...health.Tally) ([]api.Transition, error) {
	for _, tally := range tallies {
		if tally.Calls() == 0 {
			continue
		}
		if err := tx.AddTally(ctx, locked, tally, now); err != nil {
			return nil, err
		}
	}
	if locked.State != api.StateZombie {
		return nil, nil
	}
	all, err := tx.Tallies(ctx, []int64{locked.Row}, time.Time{})
	if err != nil {
		return nil, err
	}
	verdict := health.Revival(health.NewEvidence(locked.Life, all[locked.Row]))
	if verdict == nil {
		return nil, nil
	}
	change := dueChange{skill: locked, Verdict: verdict}.transition()
	return []api.Transition{change}, apply(ctx, tx, locked, verdict, now)
}

// teach tells discovery of the reported calls that succeeded.
func (s *Service) teach(caller access.Caller, bySkill map[skill.ID][]api.ReportedCall) {
	now := s.Now()
	for id, calls := range bySkill {
		entry := s.Catalog.Entry(id)
		for _, call := range calls {
			if entry != nil && call.Status == api.StatusOK {
				foundBy := s.Learning.Redact(call.FoundBy, entry.Namespace)
				s.Learning.Succeeded(learning.Success{Caller: caller.ID, Skill: entry, Began: now, FoundBy: foundBy})
			}
		}
	}
}

// newCalls returns the calls to one skill that were not reported before.
func (s *Service) newCalls(
	ctx context.Context, tx *postgres.Tx, caller access.Caller, stored postgres.Stored, calls []api.ReportedCall,
) (kept []api.ReportedCall, _ error) {
	var ids []string
	for _, call := range calls {
		if call.RequestID != "" {
			ids = append(ids, call.RequestID)
		}
	}
	claimed, err := tx.ClaimRequestIDs(ctx, stored.Skill, caller.ID, ids, s.Now())
	if err != nil {
		return nil, err
	}
	fresh := map[string]bool{}
	for _, id := range claimed {
		fresh[id] = true
	}
	for _, call := range calls {
		if call.RequestID == "" || fresh[call.RequestID] {
			delete(fresh, call.RequestID)
			kept = append(kept, call)
		}
	}
	return kept, nil
}

// tallyReport counts the calls to one skill, and stores what its owner sees of them.
func (s *Service) tallyReport(
	ctx context.Context, tx *postgres.Tx, caller access.Caller, stored postgres.Stored, calls []api.ReportedCall,
) (_ health.Tally, err error) {
	tally := health.Tally{Caller: caller.ID, Outside: !caller.Can(api.ScopePublish, stored.Namespace)}
	declared, byVersion, failed := map[string][]api.DeclaredError{}, map[string]health.Tally{}, health.Errors{}
	for _, call := range calls {
		if _, known := declared[call.Version]; !known && call.Status == api.StatusError {
			if declared[call.Version], err = declaredErrors(ctx, tx, stored, call.Version); err != nil {
				return tally, err
			}
		}
		outcome, version := health.Classify(call.Status, call.Code, declared[call.Version]), reportedVersion(stored.Skill, call)
		tally.Count(outcome, s.Now())
		ofVersion := byVersion[version]
		ofVersion.Count(outcome, s.Now())
		byVersion[version] = ofVersion
		if call.Status == api.StatusTimeout {
			call.Code = cmp.Or(call.Code, string(api.CodeSkillTimeout))
		}
		if tally.Outside && !health.KnownCode(call.Code, declared[call.Version]) {
			call.Code = api.OtherErrors // or a stranger's invented codes could crowd out the real ones
		}
		if outcome != health.Success {
			failed.Add(api.RecentError{Code: call.Code, Count: 1, LastAt: s.Now()})
		}
		if call.DurationMS != nil {
			tally.Latency.Observe(time.Duration(*call.DurationMS * float64(time.Millisecond)))
		}
	}
	var callers []api.CallerUsage
	for version, counted := range byVersion {
		callers = append(callers, counted.OfCaller(caller.ID, caller.Name, version))
	}
	if err := tx.AddCallers(ctx, stored.Skill, callers, s.Now()); err != nil {
		return tally, err
	}
	return tally, tx.AddErrors(ctx, stored.Skill, failed, s.Now())
}

// reportedVersion returns a call's version as the hub spells it. A report that names none is of the current one.
func reportedVersion(of *skill.Skill, call api.ReportedCall) string {
	release := of.Current()
	if version, err := skill.ParseVersion(call.Version); err == nil {
		release = of.Release(version)
	}
	if release == nil {
		return ""
	}
	return release.Version.String()
}

func declaredErrors(ctx context.Context, tx *postgres.Tx, stored postgres.Stored, version string) ([]api.DeclaredError, error) {
	compact := stored.Manifest
	if parsed, err := skill.ParseVersion(version); err == nil && stored.Release(parsed) != stored.Current() {
		content, err := tx.Content(ctx, stored.Skill, stored.Release(parsed))
		if err != nil {
			return nil, err
		}
		compact = content.Manifest
	}
	if compact == nil {
		return nil, nil
	}
	spec, err := manifest.Load(compact)
	return spec.Errors, err
}

func (s *Service) checkReport(caller access.Caller, report api.UsageReport) (map[skill.ID][]api.ReportedCall, error) {
	if count := len(report.Calls); count == 0 || count > maxReportedCalls {
		return nil, api.Refuse(api.CodeInvalidRequest,
			api.Faultf("/calls", "out_of_range", "there are %d calls: report 1 to %d at a time", count, maxReportedCalls))
	}
	bySkill := map[skill.ID][]api.ReportedCall{}
	var faults []api.Fault
	for i, call := range report.Calls {
		fault := func(field, code, format string, args ...any) {
			faults = append(faults, api.Faultf(fmt.Sprintf("/calls/%d/%s", i, field), code, format, args...))
		}
		if !slices.Contains(reportable, call.Status) {
			fault("status", "enum", "status is %.70q: give one of %q", call.Status, reportable)
		}
		if len(call.RequestID) > maxRequestID {
			fault("request_id", "too_long", "the request_id has %d bytes: shorten it to %d", len(call.RequestID), maxRequestID)
		}
		if ms := call.DurationMS; ms != nil && (*ms < 0 || *ms > maxDurationMS) {
			fault("duration_ms", "out_of_range", "duration_ms is %v: give 0 to %d", *ms, maxDurationMS)
		}
		faults = append(faults, learning.CheckFoundBy(fmt.Sprintf("/calls/%d/found_by", i), call.FoundBy)...)

		id, err := skill.ParseID(s.Catalog.ExpandToolName(caller, call.Skill))
		if err != nil {
			fault("skill", "invalid_name", "%v", err)
			continue
		}
		entry, err := s.Catalog.Find(caller, id)
		if err != nil || entry.Purged {
			fault("skill", "not_found", "there is no skill %s: check the name", id)
			continue
		}
		if !caller.Has(api.ScopeInvoke) {
			if err := caller.RequireIn(api.ScopePublish, entry.Namespace); err != nil {
				return nil, err
			}
		}
		if version, err := skill.ParseVersion(call.Version); call.Version != "" && (err != nil || entry.Release(version) == nil) {
			fault("version", "not_found", "%s has no version %.70q: give the one that was called, or none for the current one", entry.ID, call.Version)
		}
		bySkill[entry.ID] = append(bySkill[entry.ID], call)
	}
	return bySkill, api.Refuse(api.CodeInvalidRequest, faults...)
}
