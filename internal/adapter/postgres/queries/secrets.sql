-- name: Secrets :many
SELECT * FROM secrets WHERE @every::boolean OR namespace_key = ANY (@keys::text[]);

-- name: SaveSecret :exec
INSERT INTO secrets (namespace_key, origin, header, value, sealed, updated_at)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (namespace_key, origin) DO UPDATE
SET header = excluded.header, value = excluded.value, sealed = excluded.sealed, updated_at = excluded.updated_at;

-- name: DeleteSecret :execrows
DELETE FROM secrets WHERE namespace_key = $1 AND origin = $2;

-- name: LockSecrets :many
SELECT * FROM secrets WHERE namespace_key = $1 ORDER BY origin FOR UPDATE;
