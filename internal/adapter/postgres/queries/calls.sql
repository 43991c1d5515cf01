-- name: LogCalls :copyfrom
INSERT INTO calls (at, request_id, trace_id, skill_key, caller, entry) VALUES ($1, $2, $3, $4, $5, $6);

-- An entry may hold what Postgres cannot read as JSON, so its fields are found as bytes. They come before the
-- attempts and params, so the first match is the entry's own.
-- name: Calls :many
SELECT id, entry FROM calls
WHERE id < @before
  AND (@request_id::text = '' OR request_id = @request_id)
  AND (@trace_id::text = '' OR trace_id = @trace_id)
  AND (@skill_key::text = '' OR skill_key = @skill_key)
  AND (@made_by::text = '' OR caller = @made_by
       OR position(',"caller_name":'::bytea || @quoted_name::bytea IN entry) = position(',"caller_name":'::bytea IN entry))
  AND (NOT @failed::boolean OR position(',"status":'::bytea IN entry)
       IN (position(',"status":"error"'::bytea IN entry), position(',"status":"timeout"'::bytea IN entry)))
  AND (caller = @caller OR split_part(skill_key, '/', 1) ~ @within::text)
ORDER BY id DESC LIMIT @most;

-- name: PruneCalls :execrows
DELETE FROM calls WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM calls WHERE at < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
