-- name: Storage :many
SELECT used, quota FROM storage WHERE namespace_key = $1;

-- name: SetStorageQuota :exec
INSERT INTO storage (namespace_key, quota) VALUES ($1, $2) ON CONFLICT (namespace_key) DO UPDATE SET quota = excluded.quota;
