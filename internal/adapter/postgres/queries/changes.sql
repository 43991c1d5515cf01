-- name: LogChange :exec
INSERT INTO changes (kind, keys) VALUES ($1, $2);

-- name: ChangeHead :one
SELECT position, stamp, change_era()::text AS era FROM change_head;

-- The head comes with the rows, so that a reader can tell when some are missing.
-- name: ChangesAfter :many
SELECT h.position AS head, h.stamp, (SELECT change_era())::text AS era, c.follows, c.kind, c.keys
FROM change_head h LEFT JOIN changes c ON c.position > @after::bigint
ORDER BY c.position;

-- name: PruneChanges :execrows
DELETE FROM changes WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM changes WHERE at < now() - interval '1 day' LIMIT @most FOR UPDATE SKIP LOCKED));
