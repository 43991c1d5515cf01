-- +goose Up

-- A plugin's hooks are named "namespace:plugin:hook", which no admin's can be.
CREATE TABLE hooks (
    name   text PRIMARY KEY,
    -- Random, and kept when the hook is replaced: its secret is derived from it.
    id     text NOT NULL,
    event  text NOT NULL,
    -- The key of the plugin that provides it, or empty.
    plugin text NOT NULL,
    spec   json NOT NULL
);

-- A window opens with the first call that a key spends.
CREATE TABLE quotas (
    hook_id     text NOT NULL,
    key_hash    bytea NOT NULL,
    window_ends timestamptz NOT NULL,
    used        bigint NOT NULL,
    PRIMARY KEY (hook_id, key_hash)
);

-- The call behind a task, as hooks see it. It is apart so that polls need not read it.
CREATE TABLE task_calls (
    task_id text PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    event   bytea NOT NULL
);

-- A parked call is a task with no progress_url, whose next poll is its expiry.
CREATE TABLE approvals (
    task_id       text PRIMARY KEY REFERENCES task_calls ON DELETE CASCADE,
    number        bigint NOT NULL GENERATED ALWAYS AS IDENTITY UNIQUE,
    namespace_key text NOT NULL,
    state         text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'approved', 'rejected', 'expired')),
    hook          text NOT NULL,
    message       text NOT NULL,
    depth         integer NOT NULL,
    expires_at    timestamptz NOT NULL,
    decided_by    text NOT NULL DEFAULT '',
    reason        text NOT NULL DEFAULT ''
);

ALTER TABLE versions
    ADD COLUMN trust_level   text NOT NULL DEFAULT '' CHECK (trust_level IN ('', 'writable', 'subprocess')),
    ADD COLUMN trust_folders text[] NOT NULL DEFAULT '{}';
