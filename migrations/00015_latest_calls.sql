-- +goose Up

-- The order of a tally's last calls, oldest first: "+" worked, "-" failed. Empty and null where the order was not recorded.
ALTER TABLE tallies
    ADD COLUMN latest       text NOT NULL DEFAULT '',
    ADD COLUMN last_call_at timestamptz;
