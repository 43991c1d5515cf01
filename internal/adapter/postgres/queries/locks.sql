-- name: AdvisoryLock :exec
SELECT pg_advisory_xact_lock($1);

-- name: AdvisoryShare :exec
SELECT pg_advisory_xact_lock_shared($1);
