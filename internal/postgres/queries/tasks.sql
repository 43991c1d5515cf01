-- name: CreateTask :exec
INSERT INTO tasks (id, caller, caller_name, skill, version, progress_url, reply, created_at, heard_at, next_poll_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8, now());

-- name: Task :many
SELECT * FROM tasks WHERE id = $1;

-- Taking a task puts its next poll off by a lease, which runs out if the taker dies.
-- name: TakeDueTasks :many
UPDATE tasks SET next_poll_at = now() + make_interval(secs => sqlc.arg(lease)::float8)
WHERE id IN (SELECT t.id FROM tasks t WHERE t.next_poll_at <= now() ORDER BY t.next_poll_at LIMIT @most FOR UPDATE SKIP LOCKED)
RETURNING *;

-- name: SaveTask :execrows
UPDATE tasks SET reply = @reply, heard_at = @heard_at,
                 next_poll_at = CASE WHEN NOT @ended::boolean THEN now() + make_interval(secs => sqlc.arg(wait)::float8) END
WHERE id = @id AND next_poll_at IS NOT NULL;

-- name: PruneTasks :exec
DELETE FROM tasks WHERE next_poll_at IS NULL AND created_at < @before;
