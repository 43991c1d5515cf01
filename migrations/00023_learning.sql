-- +goose Up

-- A request that led a caller to a successful call of a skill. request_key is the same for every spelling of it.
CREATE TABLE uses (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- No foreign key: checking one would wait for skills that are locked, and could deadlock with their writers.
    skill_id    bigint NOT NULL,
    caller      text NOT NULL,
    request_key bytea NOT NULL,
    request     text NOT NULL,
    at          timestamptz NOT NULL,
    UNIQUE (skill_id, caller, request_key)
);
CREATE INDEX uses_by_age ON uses (at);

-- A row for each model, so that replicas on two models do not undo each other's work.
CREATE TABLE use_vectors (
    use_id     bigint NOT NULL REFERENCES uses ON DELETE CASCADE,
    model      text NOT NULL,
    -- One signed byte for each component. NULL while a replica computes it, and empty if the model refused the text.
    vector     bytea,
    claimed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (use_id, model)
);

CREATE TABLE searches (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Empty for a caller with no token.
    caller      text NOT NULL,
    at          timestamptz NOT NULL,
    request_key bytea NOT NULL,
    request     text NOT NULL,
    -- The ids of the first skills that it found.
    hits        bigint[] NOT NULL,
    top_score   double precision NOT NULL,
    -- When the call or install that it led to began. Its request and key are emptied then.
    met_at      timestamptz
);
CREATE INDEX searches_by_caller ON searches (caller, at);
CREATE INDEX searches_by_age ON searches (at);
CREATE INDEX searches_met ON searches (at) WHERE met_at IS NOT NULL;
