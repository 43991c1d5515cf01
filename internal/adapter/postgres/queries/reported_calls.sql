-- name: ClaimReportedCalls :many
INSERT INTO reported_calls (skill_id, caller, request_id, at)
SELECT @skill_id, @caller, unnest(@request_ids::text[]), @at
ON CONFLICT DO NOTHING
RETURNING request_id;

-- name: PruneReportedCalls :execrows
DELETE FROM reported_calls WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM reported_calls WHERE at < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
