-- name: AddTally :exec
INSERT INTO tallies AS t (skill_id, day, caller, outside, era, successes, refusals, failures, latency)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT (skill_id, day, caller, outside, era) DO UPDATE
SET successes = t.successes + excluded.successes, refusals = t.refusals + excluded.refusals,
    failures = t.failures + excluded.failures, latency = add_histograms(t.latency, excluded.latency);

-- name: Tallies :many
SELECT * FROM tallies WHERE skill_id = ANY (@ids::bigint[]) AND day >= @since;

-- name: PruneTallies :execrows
DELETE FROM tallies WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM tallies WHERE day < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
