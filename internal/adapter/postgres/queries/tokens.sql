-- name: Tokens :many
SELECT * FROM tokens WHERE @every::boolean OR id = ANY (@ids::text[]);

-- name: SaveToken :exec
INSERT INTO tokens (id, hash, name, scopes, namespaces, created_at, expires_at, creators, toolset)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT (id) DO UPDATE SET hash = excluded.hash, created_at = excluded.created_at;

-- name: DeleteToken :exec
DELETE FROM tokens WHERE id = $1;
