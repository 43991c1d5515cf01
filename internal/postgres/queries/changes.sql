-- name: LogChange :exec
INSERT INTO changes (kind, keys) VALUES ($1, $2);

-- name: ChangeHead :one
SELECT position FROM change_head;

-- The head comes with the rows, so that a reader can tell when some are missing.
-- name: ChangesAfter :many
SELECT h.position AS head, c.kind, c.keys
FROM change_head h LEFT JOIN changes c ON c.position > @after::bigint;

-- name: PruneChanges :exec
DELETE FROM changes WHERE at < now() - interval '1 day';
