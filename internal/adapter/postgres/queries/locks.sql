-- name: AdvisoryLock :exec
SELECT pg_advisory_xact_lock($1);

-- name: AdvisoryShare :exec
SELECT pg_advisory_xact_lock_shared($1);

-- Locks with two keys are apart from those with one.
-- name: LockCaller :exec
SELECT pg_advisory_xact_lock(7564140, hashtext(@caller::text));
