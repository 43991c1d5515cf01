-- name: Namespaces :many
SELECT * FROM namespaces WHERE @every::boolean OR key = ANY (@keys::text[]);

-- name: ShareNamespace :one
SELECT * FROM namespaces WHERE key = $1 FOR SHARE;

-- name: LockNamespace :one
SELECT * FROM namespaces WHERE key = $1 FOR NO KEY UPDATE;

-- name: SaveNamespace :exec
INSERT INTO namespaces (key, name, skeleton, visibility, base_url, require_signature, trusts, notify_url, description, contact)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
ON CONFLICT (key) DO UPDATE
SET visibility = excluded.visibility, base_url = excluded.base_url, require_signature = excluded.require_signature,
    trusts = excluded.trusts, notify_url = excluded.notify_url, description = excluded.description, contact = excluded.contact;
