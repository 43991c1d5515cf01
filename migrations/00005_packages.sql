-- +goose Up

-- A package's list of files, its findings and its conforming copy. Its source
-- is the signed document.
ALTER TABLE versions ADD COLUMN package json;

-- Each content is stored once, whichever packages hold it.
CREATE TABLE blobs (
    sha256  text COLLATE "C" PRIMARY KEY,
    content bytea NOT NULL,
    CONSTRAINT named_by_its_hash CHECK (sha256 = encode(sha256(content), 'hex'))
);

-- Which skills hold a blob, so that a purge removes only what no other needs.
CREATE TABLE blob_holders (
    sha256   text COLLATE "C" NOT NULL REFERENCES blobs,
    skill_id bigint NOT NULL REFERENCES skills,
    PRIMARY KEY (sha256, skill_id)
);
CREATE INDEX blob_holders_by_skill ON blob_holders (skill_id);

-- Files that a client sends one by one, before it publishes them.
CREATE TABLE uploads (
    caller  text NOT NULL,
    sha256  text NOT NULL,
    content bytea NOT NULL,
    at      timestamptz NOT NULL,
    PRIMARY KEY (caller, sha256)
);
