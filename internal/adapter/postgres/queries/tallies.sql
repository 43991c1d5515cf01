-- name: AddTally :exec
INSERT INTO tallies AS t (skill_id, day, caller, outside, era, successes, refusals, failures, latency, latest, last_call_at)
VALUES (@skill_id, @day, @caller, @outside, @era, @successes, @refusals, @failures, @latency, @latest, @last_call_at)
ON CONFLICT (skill_id, day, caller, outside, era) DO UPDATE
SET successes = t.successes + excluded.successes, refusals = t.refusals + excluded.refusals,
    failures = t.failures + excluded.failures, latency = add_histograms(t.latency, excluded.latency),
    latest = right(t.latest || excluded.latest, @keep_latest::integer), last_call_at = greatest(t.last_call_at, excluded.last_call_at);

-- name: Tallies :many
SELECT * FROM tallies WHERE skill_id = ANY (@ids::bigint[]) AND day >= @since;

-- name: PruneTallies :execrows
DELETE FROM tallies WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM tallies WHERE day < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
