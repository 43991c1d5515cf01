-- The count stops at the limit plus one, which means that the call is refused.
-- name: SpendQuota :one
INSERT INTO quotas AS q (hook_id, key_hash, window_ends, used) VALUES (@hook_id, @key_hash, @window_ends, 1)
ON CONFLICT (hook_id, key_hash) DO UPDATE
SET used = CASE WHEN q.window_ends <= sqlc.arg(now)::timestamptz THEN 1 ELSE least(q.used, sqlc.arg(most)::bigint) + 1 END,
    window_ends = CASE WHEN q.window_ends <= sqlc.arg(now)::timestamptz THEN excluded.window_ends
                       ELSE least(q.window_ends, excluded.window_ends) END
RETURNING used, window_ends;

-- name: PruneQuotas :execrows
DELETE FROM quotas WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM quotas WHERE window_ends < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
