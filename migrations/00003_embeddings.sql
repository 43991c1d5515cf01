-- +goose Up

-- Derived data: a row that is deleted is computed again when it is next needed.
CREATE TABLE embeddings (
    model     text NOT NULL,
    -- SHA-256 of the passage.
    text_hash bytea NOT NULL,
    -- Little-endian float32s.
    vector    bytea NOT NULL,
    PRIMARY KEY (model, text_hash)
);
