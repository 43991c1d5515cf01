-- +goose Up

-- After a restore, positions are drawn again for other changes. So the head gets
-- a random stamp at each change, and the change keeps the stamp that it follows.
ALTER TABLE changes ADD COLUMN follows text NOT NULL DEFAULT '';
ALTER TABLE change_head
    ADD COLUMN stamp   text NOT NULL DEFAULT gen_random_uuid(),
    ADD COLUMN follows text NOT NULL DEFAULT '';

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION position_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    drawn bigint;
    followed text;
BEGIN
    UPDATE change_head SET position = position + 1, follows = stamp, stamp = gen_random_uuid()
    RETURNING position, follows INTO drawn, followed;
    UPDATE changes SET position = drawn, follows = followed WHERE id = NEW.id;
    NOTIFY skillshub_changes;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- The log's era ends when its server stops or its tables are made anew, which is
-- when data can be lost. The era is empty during a restore, because pg_restore
-- makes triggers only once all the rows are in.
CREATE FUNCTION change_era() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT coalesce(max(oid::text || ' ' || extract(epoch FROM pg_postmaster_start_time())::text), '')
    FROM pg_trigger WHERE tgrelid = 'changes'::regclass AND tgname = 'position_change'
$$;
