-- If an approved call becomes a long-running task, it keeps the task that it was parked in.
-- name: CreateTask :exec
INSERT INTO tasks (id, caller, caller_name, skill, version, progress_url, reply, created_at, heard_at, next_poll_at)
VALUES (@id, @caller, @caller_name, @skill, @version, @progress_url, @reply, @created_at, @created_at,
        now() + make_interval(secs => sqlc.arg(wait)::float8))
ON CONFLICT (id) DO UPDATE SET progress_url = excluded.progress_url, reply = excluded.reply, next_poll_at = excluded.next_poll_at
WHERE tasks.next_poll_at IS NOT NULL;

-- name: Task :many
SELECT * FROM tasks WHERE id = $1;

-- name: TaskSize :one
SELECT coalesce(max(octet_length(reply)), 0)::bigint FROM tasks WHERE id = $1;

-- name: TaskRevisions :many
SELECT id, revision FROM tasks WHERE id = ANY (@ids::text[]);

-- Taking a task puts its next poll off by a lease, which runs out if the taker dies.
-- name: TakeDueTasks :many
UPDATE tasks SET next_poll_at = now() + make_interval(secs => sqlc.arg(lease)::float8)
WHERE id IN (SELECT t.id FROM tasks t WHERE t.next_poll_at <= now() ORDER BY t.next_poll_at LIMIT @most FOR UPDATE SKIP LOCKED)
RETURNING *;

-- name: SaveTask :execrows
UPDATE tasks SET reply = @reply, heard_at = @heard_at,
                 next_poll_at = CASE WHEN NOT @ended::boolean THEN now() + make_interval(secs => sqlc.arg(wait)::float8) END
WHERE id = @id AND next_poll_at IS NOT NULL;

-- name: PruneTasks :execrows
DELETE FROM tasks WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM tasks WHERE next_poll_at IS NULL AND created_at < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));

-- name: SaveTaskCall :exec
INSERT INTO task_calls (task_id, event, found_by) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: TaskCall :many
SELECT event, found_by FROM task_calls WHERE task_id = $1;

-- name: ForgetTasksOfCaller :exec
UPDATE task_calls SET found_by = '' WHERE found_by <> '' AND task_id IN (SELECT id FROM tasks WHERE caller = $1);

-- name: ForgetTasksOfSkill :exec
UPDATE task_calls SET found_by = '' WHERE found_by <> '' AND task_id IN (SELECT id FROM tasks WHERE skill = $1);

-- name: PostponeTask :exec
UPDATE tasks SET next_poll_at = now() + make_interval(secs => sqlc.arg(wait)::float8) WHERE id = @id AND next_poll_at IS NOT NULL;

-- A parked call's time as a task starts with its decision.
-- name: RestartTask :exec
UPDATE tasks SET reply = @reply, created_at = @at, heard_at = @at, next_poll_at = now() WHERE id = @id AND next_poll_at IS NOT NULL;

-- A reply can be megabytes long, and its status is near its start.
-- name: TasksOf :many
SELECT id, skill, version, created_at, substring(reply FOR 2048)::bytea AS reply_start FROM tasks
WHERE caller = @caller AND (created_at, id) < (@before::timestamptz, @before_id::text)
ORDER BY created_at DESC, id DESC LIMIT @most;
