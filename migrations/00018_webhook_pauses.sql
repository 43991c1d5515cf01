-- +goose Up

-- Webhooks whose receivers have asked for a pause, or for no more deliveries.
CREATE TABLE webhook_pauses (
    -- The id of a hook or a schedule, or the key of a namespace.
    owner    text NOT NULL,
    -- A URL may hold a secret, or be too long for an index.
    url_hash bytea NOT NULL,
    gone     boolean NOT NULL,
    ends_at  timestamptz NOT NULL,
    PRIMARY KEY (owner, url_hash)
);
