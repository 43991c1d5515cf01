-- +goose Up

-- The request that the skill was chosen for. It is apart from the event so that an erasure can reach it.
ALTER TABLE task_calls ADD COLUMN found_by text NOT NULL DEFAULT '';
