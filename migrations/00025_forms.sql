-- +goose Up

-- The console's forms that were acted on, so that no replica acts on one again.
CREATE TABLE sent_forms (
    digest  bytea PRIMARY KEY,
    sent_at timestamptz NOT NULL
);

CREATE INDEX tasks_by_caller ON tasks (caller, created_at, id);
