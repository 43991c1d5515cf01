-- name: KnownBlobs :many
SELECT sha256 FROM blobs WHERE sha256 = ANY (@hashes::text[]);

-- Rows are written in one order, so that two publishes cannot deadlock.
-- name: CreateBlobs :exec
INSERT INTO blobs (sha256, content)
SELECT unnest(@hashes::text[]), unnest(@contents::bytea[]) ORDER BY 1
ON CONFLICT DO NOTHING;

-- name: HoldBlobs :exec
INSERT INTO blob_holders (sha256, skill_id) SELECT unnest(@hashes::text[]), @skill_id::bigint ON CONFLICT DO NOTHING;

-- name: Blobs :many
SELECT sha256, content FROM blobs WHERE sha256 = ANY (@hashes::text[]);

-- name: LetGoOfBlobs :many
DELETE FROM blob_holders WHERE skill_id = $1 RETURNING sha256;

-- name: DeleteUnheldBlobs :exec
DELETE FROM blobs b
WHERE b.sha256 = ANY (@hashes::text[]) AND NOT EXISTS (SELECT FROM blob_holders h WHERE h.sha256 = b.sha256);
