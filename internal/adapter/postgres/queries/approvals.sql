-- name: CreateApproval :exec
INSERT INTO approvals (task_id, namespace_key, hook, message, depth, expires_at, parked_at) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- octet_length does not read the value.
-- name: Approvals :many
SELECT sqlc.embed(a), t.caller, t.caller_name, t.skill, t.version, t.created_at, octet_length(c.event) AS size,
       (CASE WHEN octet_length(c.event) <= @max_size::int THEN c.event END)::bytea AS event,
       (CASE WHEN a.state = 'approved' THEN substr(t.reply, 1, 16384) END)::bytea AS reply_head
FROM approvals a JOIN task_calls c USING (task_id) JOIN tasks t ON t.id = a.task_id
WHERE a.number < @before AND a.namespace_key ~ @within::text
  AND (@task_id::text = '' OR a.task_id = @task_id) AND (@state::text = '' OR a.state = @state)
ORDER BY a.number DESC LIMIT @most;

-- name: ParkedTotals :one
SELECT count(*) AS calls, coalesce(sum(octet_length(c.event)), 0)::bigint AS bytes
FROM approvals a JOIN task_calls c USING (task_id) JOIN tasks t ON t.id = a.task_id
WHERE a.state = 'pending' AND t.caller = $1;

-- name: DecideApproval :execrows
UPDATE approvals SET state = $2, decided_by = $3, reason = $4 WHERE task_id = $1 AND state = 'pending';
