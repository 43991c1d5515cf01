-- name: Claim :execrows
INSERT INTO claims AS c (caller, target, request_id, params_hash, exact_hash, at, holder, lease_ends)
VALUES (@caller, @target, @request_id, @params_hash, @exact_hash, @at, @holder, now() + make_interval(secs => sqlc.arg(lease)::float8))
ON CONFLICT (caller, target, request_id) DO UPDATE
SET params_hash = excluded.params_hash, exact_hash = excluded.exact_hash,
    at = excluded.at, holder = excluded.holder, lease_ends = excluded.lease_ends, outcome = NULL
WHERE c.at <= @expired_before::timestamptz;

-- name: ReadClaim :many
SELECT params_hash, exact_hash, outcome, (lease_ends < now())::boolean AS lapsed FROM claims
WHERE caller = $1 AND target = $2 AND request_id = $3;

-- Rows whose outcome is being stored are skipped: they need no lease.
-- name: RenewClaims :exec
UPDATE claims SET lease_ends = now() + make_interval(secs => sqlc.arg(lease)::float8)
WHERE (caller, target, request_id) IN (
    SELECT c.caller, c.target, c.request_id FROM claims c
    WHERE c.holder = ANY (@holders::text[]) AND c.outcome IS NULL FOR NO KEY UPDATE SKIP LOCKED);

-- name: FinishClaim :exec
UPDATE claims SET outcome = $2 WHERE holder = $1 AND outcome IS NULL;

-- name: FreeClaim :exec
DELETE FROM claims WHERE holder = $1 AND outcome IS NULL;

-- name: PruneClaims :execrows
DELETE FROM claims WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM claims WHERE at < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
