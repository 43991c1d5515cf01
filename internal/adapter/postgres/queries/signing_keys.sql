-- name: SigningKeys :many
SELECT * FROM signing_keys WHERE @every::boolean OR namespace_key = ANY (@keys::text[]);

-- name: SaveSigningKey :exec
INSERT INTO signing_keys (namespace_key, id, fingerprint, public_key, created_at, revoked_at)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (namespace_key, id) DO UPDATE SET revoked_at = excluded.revoked_at;
