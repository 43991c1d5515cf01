-- +goose Up

-- Lists show it without reading the call. NULL if an earlier release parked the call.
ALTER TABLE approvals ADD COLUMN parked_at timestamptz;
CREATE INDEX approvals_pending ON approvals (task_id) WHERE state = 'pending';

-- When a run last took a slot, by the database's clock. Creators take turns by it.
ALTER TABLE schedules ADD COLUMN last_started_at timestamptz NOT NULL DEFAULT 'epoch';
