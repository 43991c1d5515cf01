-- +goose Up

-- Who made the token, who made that one, and so on. The whole line is kept, because one in the middle may be revoked.
ALTER TABLE tokens ADD COLUMN creators text[] NOT NULL DEFAULT '{}';

WITH RECURSIVE made AS (
    SELECT detail ->> 'id' AS id, actor FROM audit WHERE action = 'token_create' AND detail ->> 'id' <> 'admin'
), line AS (
    SELECT id, ARRAY[actor] AS creators FROM made WHERE actor NOT IN (SELECT id FROM made)
    UNION ALL
    SELECT made.id, made.actor || line.creators FROM made JOIN line ON line.id = made.actor
)
UPDATE tokens SET creators = line.creators FROM line WHERE line.id = tokens.id;

-- The console's sessions that were signed out, until they would have expired.
CREATE TABLE ended_sessions (
    id         text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
