-- +goose Up

-- A row's revision rises when it changes, so that a reader can skip what it already has.
-- Triggers set it, so that replicas of an earlier release do too.
CREATE SEQUENCE revisions;

-- +goose StatementBegin
CREATE FUNCTION next_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.revision = nextval('revisions');
    RETURN NEW;
END $$;
-- +goose StatementEnd

-- Versions are written under their skill's lock, so a skill's revisions follow commit order.
ALTER TABLE versions ADD COLUMN revision bigint NOT NULL DEFAULT 1;
CREATE INDEX versions_by_revision ON versions (skill_id, revision);
CREATE TRIGGER next_revision BEFORE INSERT OR UPDATE ON versions FOR EACH ROW EXECUTE FUNCTION next_revision();

ALTER TABLE tasks ADD COLUMN revision bigint NOT NULL DEFAULT 1;
CREATE TRIGGER next_revision BEFORE UPDATE OF reply ON tasks FOR EACH ROW WHEN (NEW.reply <> OLD.reply) EXECUTE FUNCTION next_revision();

SELECT setval('revisions', 1);
