-- name: AdvisoryLock :exec
SELECT pg_advisory_xact_lock($1);
