-- +goose Up

-- A plugin's schedules are named "namespace:plugin:job", which no user's can be.
CREATE TABLE schedules (
    name          text COLLATE "C" PRIMARY KEY,
    -- Random, and kept when the schedule is replaced: its secret and run ids are derived from it.
    id            text NOT NULL UNIQUE,
    spec          json NOT NULL,
    namespace_key text NOT NULL,
    skill_key     text NOT NULL,
    max_instances integer NOT NULL,
    -- The key of the plugin that provides it, or empty.
    plugin        text NOT NULL,
    creator       text NOT NULL,
    paused        boolean NOT NULL,
    -- Why it was stopped, or empty.
    stopped       text NOT NULL,
    -- The first tick that has not been noticed. Null while it is paused or stopped.
    next_tick     timestamptz
);
CREATE INDEX schedules_due ON schedules (next_tick);
CREATE INDEX schedules_by_skill ON schedules (skill_key);

-- An open run holds one of its schedule's instances from its first attempt on,
-- and one of the hub's slots while it is running with no task.
CREATE TABLE schedule_runs (
    number       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    schedule_id  text NOT NULL REFERENCES schedules (id) ON DELETE CASCADE,
    run_id       text NOT NULL UNIQUE,
    scheduled_at timestamptz NOT NULL,
    status       text NOT NULL CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'unknown', 'missed', 'skipped')),
    manual       boolean NOT NULL,
    coalesced    bigint NOT NULL,
    attempts     integer NOT NULL DEFAULT 0,
    -- When the attempt began or, for a queued retry, when it may.
    attempt_at   timestamptz NOT NULL,
    -- The call as the first attempt made it, whatever becomes of the schedule.
    call         bytea,
    task_id      text NOT NULL DEFAULT '',
    -- Whether the attempt that opened the task is unsafe to retry.
    acted        boolean NOT NULL DEFAULT false,
    holder       text NOT NULL DEFAULT '',
    lease_ends   timestamptz NOT NULL DEFAULT 'epoch',
    started_at   timestamptz,
    finished_at  timestamptz,
    -- The result, code and message, as JSON.
    outcome      bytea NOT NULL
);
CREATE INDEX schedule_runs_history ON schedule_runs (schedule_id, number);
CREATE INDEX schedule_runs_open ON schedule_runs (status, schedule_id) WHERE finished_at IS NULL;

-- Runs that need a replica: their holder died, or their task has ended.
CREATE VIEW unattended_runs AS
SELECT r.number FROM schedule_runs r
WHERE r.finished_at IS NULL AND r.status = 'running' AND r.lease_ends < now()
  AND NOT EXISTS (SELECT FROM tasks t WHERE t.id = r.task_id AND t.next_poll_at IS NOT NULL);
