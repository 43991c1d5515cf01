-- +goose Up

-- What a mirrored skill's origin said at the last sync. Null for any other skill.
ALTER TABLE skills ADD COLUMN mirrored json;
