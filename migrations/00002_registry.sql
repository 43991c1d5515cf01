-- +goose Up

-- Keys are names in lower case with "-" as "_": one key for every spelling.
CREATE TABLE namespaces (
    key               text PRIMARY KEY,
    name              text NOT NULL,
    -- The key with look-alike characters merged.
    skeleton          text NOT NULL UNIQUE,
    visibility        text NOT NULL CHECK (visibility IN ('public', 'private')),
    base_url          text NOT NULL,
    require_signature boolean NOT NULL,
    trusts            text[] NOT NULL,
    notify_url        text NOT NULL
);

CREATE TABLE skills (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key             text NOT NULL UNIQUE,
    namespace_key   text NOT NULL REFERENCES namespaces,
    namespace       text NOT NULL,
    name            text NOT NULL,
    kind            text NOT NULL CHECK (kind IN ('endpoint', 'instructions', 'script')),
    current_version text,
    state           text NOT NULL DEFAULT 'active' CHECK (state IN ('active', 'deprecated', 'zombie', 'retired')),
    reason          text NOT NULL DEFAULT '',
    successor       text NOT NULL DEFAULT '',
    pinned          boolean NOT NULL DEFAULT false,
    purged          boolean NOT NULL DEFAULT false,
    marked_at       timestamptz,
    mark_cause      text NOT NULL DEFAULT '',
    state_before    text NOT NULL DEFAULT '',
    reason_before   text NOT NULL DEFAULT '',
    era             integer NOT NULL DEFAULT 0,
    renewed_at      timestamptz NOT NULL,
    last_used_at    timestamptz,
    warned_of       timestamptz,
    CONSTRAINT only_zombies_are_marked CHECK ((state = 'zombie') = (marked_at IS NOT NULL)),
    CONSTRAINT purged_is_retired CHECK (NOT purged OR state = 'retired')
);

-- Rows are never deleted: a purge empties them, and the version stays spent.
CREATE TABLE versions (
    skill_id     bigint NOT NULL REFERENCES skills,
    -- The version without its build metadata.
    key          text NOT NULL,
    version      text NOT NULL,
    digest       text NOT NULL,
    -- The bytes that were sent, and the same as compact JSON.
    source       bytea NOT NULL,
    manifest     bytea NOT NULL,
    smoke        json NOT NULL,
    endpoint     text NOT NULL,
    follows_base boolean NOT NULL,
    level        integer NOT NULL CHECK (level BETWEEN 1 AND 3),
    dependencies text[] NOT NULL,
    yanked       boolean NOT NULL DEFAULT false,
    promoted     boolean NOT NULL,
    published_at timestamptz NOT NULL,
    PRIMARY KEY (skill_id, key)
);

ALTER TABLE skills ADD CONSTRAINT current_version_exists
    FOREIGN KEY (id, current_version) REFERENCES versions (skill_id, key);

CREATE TABLE tokens (
    id         text PRIMARY KEY,
    hash       bytea NOT NULL UNIQUE,
    name       text NOT NULL,
    scopes     text[] NOT NULL CHECK (scopes <> '{}'),
    namespaces text[] NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz
);

CREATE TABLE settings (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    permissions text[] NOT NULL
);
INSERT INTO settings (permissions) VALUES ('{network:*,network.http,files.read,env.read}');

-- No foreign keys: an entry outlives its subject.
CREATE TABLE audit (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at            timestamptz NOT NULL,
    actor         text NOT NULL,
    actor_name    text NOT NULL,
    action        text NOT NULL,
    namespace     text NOT NULL,
    namespace_key text NOT NULL,
    skill         text NOT NULL,
    skill_key     text NOT NULL,
    version       text NOT NULL,
    detail        json NOT NULL
);
CREATE INDEX audit_by_skill ON audit (skill_key, id);
CREATE INDEX audit_by_namespace ON audit (namespace_key, id);

CREATE TABLE tallies (
    skill_id  bigint NOT NULL REFERENCES skills,
    day       timestamptz NOT NULL,
    caller    text NOT NULL,
    outside   boolean NOT NULL,
    era       integer NOT NULL,
    successes bigint NOT NULL,
    refusals  bigint NOT NULL,
    failures  bigint NOT NULL,
    latency   bigint[] NOT NULL,
    PRIMARY KEY (skill_id, day, caller, outside, era)
);

CREATE FUNCTION add_histograms(a bigint[], b bigint[]) RETURNS bigint[] LANGUAGE sql IMMUTABLE AS
    'SELECT ARRAY(SELECT coalesce(x, 0) + coalesce(y, 0) FROM unnest(a, b) WITH ORDINALITY AS t (x, y, n) ORDER BY n)';

CREATE TABLE reported_calls (
    skill_id   bigint NOT NULL,
    caller     text NOT NULL,
    request_id text NOT NULL,
    at         timestamptz NOT NULL,
    PRIMARY KEY (skill_id, caller, request_id)
);
CREATE INDEX reported_calls_by_age ON reported_calls (at);

-- The change log names what replicas must read again. Positions follow commit
-- order and have no gaps, which a sequence cannot promise: they are drawn from
-- one row, during COMMIT itself, so no client ever holds that row's lock.
CREATE TABLE change_head (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    position bigint NOT NULL
);
INSERT INTO change_head (position) VALUES (0);

CREATE TABLE changes (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    position bigint UNIQUE,
    kind     text NOT NULL,
    keys     text[] NOT NULL,
    at       timestamptz NOT NULL DEFAULT now()
);

-- +goose StatementBegin
CREATE FUNCTION position_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    drawn bigint;
BEGIN
    UPDATE change_head SET position = position + 1 RETURNING position INTO drawn;
    UPDATE changes SET position = drawn WHERE id = NEW.id;
    NOTIFY skillshub_changes;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER position_change AFTER INSERT ON changes
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION position_change();
