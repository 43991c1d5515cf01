package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/limits"
)

// Run is one tick of a schedule: queued, running or ended.
type Run struct {
	api.Run
	Number     int64
	ScheduleID string
	// AttemptAt is when the attempt began or, for a queued retry, when it may.
	AttemptAt time.Time
	// Call is fixed by the first attempt, so that a retry makes exactly the same call.
	Call RunCall
	// Acted is true if the attempt that opened the task is unsafe to retry.
	Acted bool
	// Holder names the lease under which a replica works on it.
	Holder string
}

// RunCall is what a run asks of the gateway, and for whom.
type RunCall struct {
	Job     string          `json:"job"`
	Creator string          `json:"creator"`
	Skill   string          `json:"skill"`
	Params  json.RawMessage `json:"params,omitempty"`
	Context map[string]any  `json:"context,omitempty"`
	// ScheduledAt is the tick in the schedule's zone.
	ScheduledAt string `json:"scheduled_at"`
}

// AttemptID returns the request_id of the run's last attempt, or "" before the first.
func (r Run) AttemptID() string {
	if r.Attempts == 0 {
		return ""
	}
	return fmt.Sprintf("%s-%d", r.RunID, r.Attempts)
}

// outcome is stored as bytes, since a skill's text may hold what a text column cannot.
type outcome struct {
	Result  json.RawMessage `json:"result,omitempty"`
	Code    string          `json:"code,omitempty"`
	Message string          `json:"message,omitempty"`
}

func (o outcome) encode() []byte {
	encoded, _ := json.Marshal(o) // the result was checked when it arrived
	return encoded
}

// decodeOutcome also reads the start of an outcome, which ends within its code or message. It closes
// that string, at the last place that is not within an escape or between the two.
func decodeOutcome(encoded []byte) (o outcome, err error) {
	const maxDropped = len(`","message":"`)
	err = json.Unmarshal(encoded, &o)
	for end := len(encoded); err != nil && end > max(0, len(encoded)-maxDropped-1); end-- {
		err = json.Unmarshal(slices.Concat(encoded[:end], []byte(`"}`)), &o)
	}
	limits.CutFailure(&o.Code, &o.Message)
	return o, err
}

func (r Run) outcome() []byte { return outcome{r.Result, r.Code, r.Message}.encode() }

// AddRun stores a run that has had no attempt, and reports false if its tick has one already.
func (t *Tx) AddRun(ctx context.Context, r Run) (bool, error) {
	added, err := t.q.AddRun(ctx, db.AddRunParams{
		ScheduleID: r.ScheduleID, RunID: r.RunID, ScheduledAt: r.ScheduledAt, Status: r.Status, Manual: r.Manual,
		Coalesced: int64(r.Coalesced), FinishedAt: r.FinishedAt, Outcome: r.outcome(),
	})
	return added > 0, err
}

// FoldRun merges a tick into the schedule's last run, if that had no attempt and
// has the same outcome. It reports whether it did.
func (t *Tx) FoldRun(ctx context.Context, r Run) (bool, error) {
	folded, err := t.q.FoldRun(ctx, db.FoldRunParams{
		ScheduleID: r.ScheduleID, RunID: r.RunID, ScheduledAt: r.ScheduledAt, Status: r.Status,
		Coalesced: int64(r.Coalesced), FinishedAt: r.FinishedAt, Outcome: r.outcome(),
	})
	return folded > 0, err
}

// OpenRuns counts a schedule's runs that have not ended: those that have had an attempt, and the rest.
func (t *Tx) OpenRuns(ctx context.Context, scheduleID string) (begun, waiting int, err error) {
	row, err := t.q.CountOpenRuns(ctx, scheduleID)
	return int(row.Begun), int(row.Waiting), err
}

// SkipWaitingRuns ends the queued ticks that have had no attempt, and counts them.
func (t *Tx) SkipWaitingRuns(ctx context.Context, scheduleID, why string, now time.Time) (int64, error) {
	skipped, err := t.q.SkipWaitingRuns(ctx, &now, outcome{Message: why}.encode(), scheduleID)
	return skipped, err
}

// SlotHolders returns the creator of each run that holds one of the hub's slots.
func (t *Tx) SlotHolders(ctx context.Context) ([]string, error) {
	return t.q.SlotHolders(ctx)
}

// Slots says how many runs may start, and whose.
type Slots struct {
	Free int
	// Holders is as SlotHolders returns it.
	Holders []string
	// Skipped is a creator that gets none, or is empty.
	Skipped string
}

// StartableRuns returns the queued runs that fit within both their schedule's max_instances and the free slots.
// Their creators take turns.
func (t *Tx) StartableRuns(ctx context.Context, now time.Time, slots Slots) ([]Run, error) {
	rows, err := t.q.StartableRuns(ctx, db.StartableRunsParams{
		Now: now, Most: int32(slots.Free), Holders: orEmpty(slots.Holders), Skipped: slots.Skipped,
	})
	return runsOf(rows, err, wholeCall)
}

// StartRun records an attempt, and leases the run to its holder.
func (t *Tx) StartRun(ctx context.Context, r Run, lease time.Duration) error {
	call, err := json.Marshal(r.Call)
	if err != nil {
		return err
	}
	return t.q.StartRun(ctx, db.StartRunParams{
		Number: r.Number, Attempts: int32(r.Attempts), AttemptAt: r.AttemptAt, Call: call, StartedAt: r.StartedAt,
		ScheduleID: r.ScheduleID, Holder: r.Holder, Lease: lease.Seconds(),
	})
}

// AdoptRuns leases runs whose holder died, or whose task has ended.
func (t *Tx) AdoptRuns(ctx context.Context, holder string, lease time.Duration, most int) ([]Run, error) {
	rows, err := t.q.AdoptRuns(ctx, holder, lease.Seconds(), int32(most))
	return runsOf(rows, err, wholeCall)
}

// RenewRun extends a lease, unless another holder has taken it.
func (s *Store) RenewRun(ctx context.Context, r Run, lease time.Duration) error {
	return s.q.RenewRun(ctx, lease.Seconds(), r.Number, r.Holder)
}

// ReleaseRun stores an attempt's outcome, and reports false if the lease was lost.
func (t *Tx) ReleaseRun(ctx context.Context, r Run) (bool, error) {
	released, err := t.q.ReleaseRun(ctx, db.ReleaseRunParams{
		Number: r.Number, Holder: r.Holder, Status: r.Status, AttemptAt: r.AttemptAt, TaskID: r.TaskID,
		Acted: r.Acted, FinishedAt: r.FinishedAt, Outcome: r.outcome(),
	})
	return released > 0, err
}

// PruneRuns keeps only the newest of a schedule's ended runs.
func (t *Tx) PruneRuns(ctx context.Context, scheduleID string, keep int) error {
	return t.q.PruneRuns(ctx, scheduleID, int32(keep))
}

// Runs returns a schedule's runs, newest first. Their calls have only the creator and the skill.
func (r Reader) Runs(ctx context.Context, scheduleID string, before int64, most int) ([]Run, error) {
	rows, err := r.q.Runs(ctx, scheduleID, before, int32(most))
	return runsOf(each(rows, func(row db.RunsRow) db.ScheduleRun { return db.ScheduleRun(row) }), err, whoCalled)
}

func wholeCall(encoded []byte, call *RunCall) error { return decodeExactly(encoded, call) }

func whoCalled(encoded []byte, call *RunCall) error {
	var who struct{ Creator, Skill string }
	err := json.Unmarshal(encoded, &who)
	call.Creator, call.Skill = who.Creator, who.Skill
	return err
}

func runsOf(rows []db.ScheduleRun, err error, decodeCall func([]byte, *RunCall) error) ([]Run, error) {
	runs := make([]Run, len(rows))
	for i, row := range rows {
		ended, err := decodeOutcome(row.Outcome)
		if err != nil {
			return nil, err
		}
		r := &runs[i]
		*r = Run{Number: row.Number, ScheduleID: row.ScheduleID, AttemptAt: row.AttemptAt, Acted: row.Acted, Holder: row.Holder, Run: api.Run{
			RunID: row.RunID, ScheduledAt: row.ScheduledAt, Status: row.Status, Manual: row.Manual,
			Coalesced: int(row.Coalesced), Attempts: int(row.Attempts), TaskID: row.TaskID,
			StartedAt: row.StartedAt, FinishedAt: row.FinishedAt, Result: ended.Result, Code: ended.Code, Message: ended.Message,
		}}
		if row.Call != nil {
			if err := decodeCall(row.Call, &r.Call); err != nil {
				return nil, err
			}
		}
	}
	return runs, err
}

// FailedLastRuns returns, by name, the number of the last run of each of these schedules whose latest call did not succeed.
func (r Reader) FailedLastRuns(ctx context.Context, names []string) (map[string]int64, error) {
	rows, err := r.q.FailedLastRuns(ctx, names)
	numbers := map[string]int64{}
	for _, row := range rows {
		numbers[row.Name] = row.Number
	}
	return numbers, err
}
