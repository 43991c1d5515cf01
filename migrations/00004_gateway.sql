-- +goose Up

ALTER TABLE skills
    ADD COLUMN canary_percent   integer NOT NULL DEFAULT 0 CHECK (canary_percent BETWEEN 0 AND 99),
    ADD COLUMN canary_since     timestamptz,
    -- Gateway calls since then, to the canary and to the current version.
    ADD COLUMN canary_calls     bigint NOT NULL DEFAULT 0,
    ADD COLUMN canary_failures  bigint NOT NULL DEFAULT 0,
    ADD COLUMN control_calls    bigint NOT NULL DEFAULT 0,
    ADD COLUMN control_failures bigint NOT NULL DEFAULT 0,
    ADD COLUMN probed_at        timestamptz,
    ADD COLUMN down             boolean NOT NULL DEFAULT false;

ALTER TABLE versions
    ADD COLUMN hold      text NOT NULL DEFAULT '',
    ADD COLUMN signature bytea,
    -- The fingerprint of the key that made the signature.
    ADD COLUMN signer    text NOT NULL DEFAULT '';

-- Signs delegate tokens. Two UUIDs hold 244 random bits, and need no extension.
ALTER TABLE settings
    ADD COLUMN delegate_key bytea NOT NULL DEFAULT uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid());

CREATE TABLE signing_keys (
    namespace_key text NOT NULL REFERENCES namespaces,
    id            text NOT NULL,
    fingerprint   text NOT NULL,
    public_key    text NOT NULL,
    created_at    timestamptz NOT NULL,
    revoked_at    timestamptz,
    PRIMARY KEY (namespace_key, id)
);

-- What the hub adds to a namespace's calls: a header for an origin or, where
-- the origin is empty, the secret that signs them.
CREATE TABLE secrets (
    namespace_key text NOT NULL REFERENCES namespaces,
    origin        text NOT NULL,
    header        text NOT NULL,
    value         bytea NOT NULL,
    sealed        boolean NOT NULL,
    updated_at    timestamptz NOT NULL,
    PRIMARY KEY (namespace_key, origin),
    CONSTRAINT credentials_are_sealed CHECK (sealed OR origin = '')
);

CREATE TABLE bindings (
    capability text PRIMARY KEY,
    skill      text NOT NULL
);

-- A request_id, recorded before a call that must not run twice.
CREATE TABLE claims (
    caller      text NOT NULL,
    target      text NOT NULL,
    request_id  text NOT NULL,
    params_hash bytea NOT NULL,
    at          timestamptz NOT NULL,
    -- The holder renews its lease while it lives. By the database's clock.
    holder      text NOT NULL,
    lease_ends  timestamptz NOT NULL,
    outcome     bytea,
    PRIMARY KEY (caller, target, request_id)
);
CREATE INDEX claims_under_way ON claims (holder) WHERE outcome IS NULL;
CREATE INDEX claims_by_age ON claims USING brin (at);

CREATE TABLE tasks (
    id            text PRIMARY KEY,
    caller        text NOT NULL,
    caller_name   text NOT NULL,
    skill         text NOT NULL,
    version       text NOT NULL,
    progress_url  text NOT NULL,
    -- The envelope that a poll of the task gives.
    reply         bytea NOT NULL,
    created_at    timestamptz NOT NULL,
    -- When the skill last answered a poll properly.
    heard_at      timestamptz NOT NULL,
    -- By the database's clock. NULL once the task has ended.
    next_poll_at  timestamptz
);
CREATE INDEX tasks_due ON tasks (next_poll_at) WHERE next_poll_at IS NOT NULL;

CREATE TABLE calls (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at          timestamptz NOT NULL,
    -- The C collation compares bytes, which makes these indexes much cheaper.
    request_id  text COLLATE "C" NOT NULL,
    trace_id    text COLLATE "C" NOT NULL,
    skill_key   text COLLATE "C" NOT NULL,
    caller      text NOT NULL,
    -- The whole row as the API shows it.
    entry       bytea NOT NULL
);
CREATE INDEX calls_by_request ON calls (request_id);
CREATE INDEX calls_by_trace ON calls (trace_id);
CREATE INDEX calls_by_skill ON calls (skill_key, id);
CREATE INDEX calls_by_age ON calls USING brin (at);
