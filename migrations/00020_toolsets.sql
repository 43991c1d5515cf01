-- +goose Up

CREATE TABLE toolsets (
    key        text PRIMARY KEY,
    namespace  text NOT NULL,
    name       text NOT NULL,
    settings   jsonb NOT NULL,
    updated_at timestamptz NOT NULL
);

-- There is no foreign key: a token whose set is deleted must reach nothing, not everything.
ALTER TABLE tokens ADD COLUMN toolset text NOT NULL DEFAULT '';
