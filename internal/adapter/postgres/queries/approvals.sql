-- name: CreateApproval :exec
INSERT INTO approvals (task_id, namespace_key, hook, message, depth, expires_at) VALUES ($1, $2, $3, $4, $5, $6);

-- name: Approvals :many
SELECT sqlc.embed(a), c.event FROM approvals a JOIN task_calls c USING (task_id)
WHERE a.number < @before AND a.namespace_key ~ @within::text
  AND (@task_id::text = '' OR a.task_id = @task_id) AND (@state::text = '' OR a.state = @state)
ORDER BY a.number DESC LIMIT @most;

-- name: DecideApproval :execrows
UPDATE approvals SET state = $2, decided_by = $3, reason = $4 WHERE task_id = $1 AND state = 'pending';
