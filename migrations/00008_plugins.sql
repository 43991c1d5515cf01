-- +goose Up

-- A plugin may be staged before its namespace is made.
CREATE TABLE plugins (
    key       text PRIMARY KEY,
    namespace text NOT NULL,
    name      text NOT NULL,
    active    text NOT NULL,
    previous  text NOT NULL,
    reach     text[] NOT NULL,
    -- The active version's ranges.
    requires  json NOT NULL
);

-- Rows are never deleted: a removal hides them, and the version stays spent.
CREATE TABLE plugin_versions (
    plugin     text NOT NULL,
    -- The version without its build metadata.
    key        text NOT NULL,
    summary    json NOT NULL,
    -- The bytes that were sent.
    archive    bytea NOT NULL,
    -- True once an admin has activated it, and so accepted its findings.
    accepted   boolean NOT NULL DEFAULT false,
    removed_at timestamptz,
    PRIMARY KEY (plugin, key)
);

ALTER TABLE skills
    ADD COLUMN plugin text NOT NULL DEFAULT '',
    ADD COLUMN claim  text NOT NULL DEFAULT '' CHECK (claim IN ('', 'provided', 'reserved'));
