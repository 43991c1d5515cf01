-- name: LogCalls :copyfrom
INSERT INTO calls (at, request_id, trace_id, skill_key, caller, entry) VALUES ($1, $2, $3, $4, $5, $6);

-- name: Calls :many
SELECT id, entry FROM calls
WHERE id < @before
  AND (@request_id::text = '' OR request_id = @request_id)
  AND (@trace_id::text = '' OR trace_id = @trace_id)
  AND (@skill_key::text = '' OR skill_key = @skill_key)
  AND (caller = @caller OR split_part(skill_key, '/', 1) ~ @within::text)
ORDER BY id DESC LIMIT @most;

-- name: PruneCalls :execrows
DELETE FROM calls WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM calls WHERE at < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
