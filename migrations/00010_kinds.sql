-- +goose Up

-- The code lists the kinds of skill, so that adding one needs no migration.
ALTER TABLE skills DROP CONSTRAINT skills_kind_check;
