-- +goose Up
-- How far a source's last whole sync got, in a form that only its type reads.
ALTER TABLE sources ADD COLUMN sync_cursor text NOT NULL DEFAULT '';
