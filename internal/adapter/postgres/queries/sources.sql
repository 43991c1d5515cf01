-- name: SaveSource :exec
INSERT INTO sources (key, namespace, name, settings, document) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (key) DO UPDATE SET settings = excluded.settings, document = excluded.document, sync_cursor = '';

-- name: RecordSync :exec
UPDATE sources SET last_sync = $2, next_sync_at = $3 WHERE key = $1;

-- name: Source :many
SELECT namespace, name, settings, last_sync, next_sync_at FROM sources WHERE key = $1;

-- name: SourceDocument :one
SELECT document FROM sources WHERE key = $1;

-- name: Sources :many
SELECT namespace, name, settings, (last_sync::jsonb - 'changes')::json AS last_sync, next_sync_at
FROM sources WHERE starts_with(key, @prefix::text);

-- name: DeleteSource :exec
DELETE FROM sources WHERE key = $1;

-- If the replica that takes a source dies, another takes it at retry_at.
-- name: SourceNamespaces :many
SELECT DISTINCT namespace FROM sources;

-- name: TakeDueSource :many
UPDATE sources SET next_sync_at = @retry_at::timestamptz
WHERE key = (
    SELECT key FROM sources WHERE next_sync_at <= @now::timestamptz ORDER BY next_sync_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
RETURNING key;

-- name: TakeSourceLease :execrows
INSERT INTO source_leases AS l (key, holder, ends_at) VALUES (@key, @holder, now() + make_interval(secs => sqlc.arg(lease)::float8))
ON CONFLICT (key) DO UPDATE SET holder = excluded.holder, ends_at = excluded.ends_at WHERE l.ends_at < now();

-- name: RenewSourceLease :execrows
UPDATE source_leases SET ends_at = clock_timestamp() + make_interval(secs => sqlc.arg(lease)::float8) WHERE key = @key AND holder = @holder;

-- name: EndSourceLease :exec
DELETE FROM source_leases WHERE key = $1 AND holder = $2;

-- name: CreateImportedSkill :exec
INSERT INTO skills (key, namespace_key, namespace, name, kind, renewed_at, source, upstream)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (key) DO NOTHING;

-- Only the latest calls are read, so that a busy skill does not stall a sync.
-- name: RecentCallers :many
SELECT DISTINCT caller FROM (SELECT caller FROM calls WHERE skill_key = $1 ORDER BY id DESC LIMIT 100000) latest
ORDER BY caller LIMIT 100;

-- name: SourceCursor :one
SELECT sync_cursor FROM sources WHERE key = $1;

-- name: SetSourceCursor :exec
UPDATE sources SET sync_cursor = $2 WHERE key = $1;
