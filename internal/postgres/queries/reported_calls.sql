-- name: ClaimReportedCalls :many
INSERT INTO reported_calls (skill_id, caller, request_id, at)
SELECT @skill_id, @caller, unnest(@request_ids::text[]), @at
ON CONFLICT DO NOTHING
RETURNING request_id;

-- name: PruneReportedCalls :exec
DELETE FROM reported_calls WHERE at < @before;
