-- +goose Up

CREATE TABLE sources (
    key          text PRIMARY KEY,
    namespace    text NOT NULL,
    name         text NOT NULL,
    -- Without the document, so that a list does not read it.
    settings     json NOT NULL,
    document     bytea NOT NULL,
    last_sync    json,
    -- Null for a source that is synced only on request.
    next_sync_at timestamptz
);

CREATE INDEX sources_due ON sources (next_sync_at);

-- A table of its own, since the first sync holds a lease before its source is saved.
CREATE TABLE source_leases (
    key     text PRIMARY KEY,
    holder  text NOT NULL,
    ends_at timestamptz NOT NULL
);

-- source and upstream never change, which is what keeps a name with its tool.
ALTER TABLE skills
    ADD COLUMN source   text NOT NULL DEFAULT '',
    ADD COLUMN upstream text NOT NULL DEFAULT '',
    ADD COLUMN vanished boolean NOT NULL DEFAULT false;

CREATE INDEX skills_by_source ON skills (source, id) WHERE source <> '';

-- The results of an imported skill that did not fit its output schema.
CREATE TABLE drifts (
    skill_id bigint PRIMARY KEY REFERENCES skills,
    calls    bigint NOT NULL,
    example  text NOT NULL,
    last_at  timestamptz NOT NULL
);
