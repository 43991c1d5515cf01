-- +goose Up

-- The latest failure of a hook's webhook or script, since the hook was saved.
ALTER TABLE hooks ADD COLUMN failed_at timestamptz, ADD COLUMN failure text NOT NULL DEFAULT '';
