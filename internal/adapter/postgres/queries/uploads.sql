-- name: UploadTotals :one
SELECT count(*) AS files, coalesce(sum(octet_length(content)), 0)::bigint AS bytes FROM uploads WHERE caller = $1 AND sha256 <> $2;

-- name: SaveUpload :exec
INSERT INTO uploads (caller, sha256, content, at) VALUES ($1, $2, $3, $4)
ON CONFLICT (caller, sha256) DO UPDATE SET at = excluded.at;

-- name: Upload :many
SELECT content FROM uploads WHERE caller = $1 AND sha256 = $2;

-- name: PruneUploads :execrows
DELETE FROM uploads WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM uploads WHERE at < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
