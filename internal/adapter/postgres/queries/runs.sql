-- name: AddRun :execrows
INSERT INTO schedule_runs (schedule_id, run_id, scheduled_at, attempt_at, status, manual, coalesced, finished_at, outcome)
VALUES ($1, $2, $3, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING;

-- name: FoldRun :execrows
UPDATE schedule_runs r SET run_id = @run_id, scheduled_at = @scheduled_at, finished_at = @finished_at, coalesced = r.coalesced + sqlc.arg(coalesced)::bigint + 1
WHERE r.number = (SELECT max(n.number) FROM schedule_runs n WHERE n.schedule_id = @schedule_id AND NOT n.manual)
  AND r.status = @status AND r.attempts = 0 AND r.outcome = @outcome
  AND NOT EXISTS (SELECT FROM schedule_runs same WHERE same.run_id = @run_id);

-- name: CountOpenRuns :one
SELECT count(*) FILTER (WHERE attempts > 0) AS begun, count(*) FILTER (WHERE attempts = 0) AS waiting
FROM schedule_runs WHERE schedule_id = $1 AND finished_at IS NULL;

-- name: SkipWaitingRuns :execrows
UPDATE schedule_runs SET status = 'skipped', finished_at = @at, outcome = @outcome
WHERE schedule_id = @schedule_id AND finished_at IS NULL AND attempts = 0 AND NOT manual;

-- name: SlotHolders :many
SELECT s.creator FROM schedule_runs r JOIN schedules s ON s.id = r.schedule_id
WHERE r.finished_at IS NULL AND r.status = 'running' AND r.task_id = '';

-- Creators take turns. The one that would hold the fewest slots is first, and then the one that has waited longest for a turn.
-- name: StartableRuns :many
SELECT r.* FROM schedule_runs r
JOIN schedules s ON s.id = r.schedule_id
JOIN (SELECT o.number, row_number() OVER (PARTITION BY o.schedule_id ORDER BY o.attempts = 0, o.number) AS place
      FROM schedule_runs o JOIN schedules os ON os.id = o.schedule_id
      WHERE o.finished_at IS NULL AND os.creator <> @skipped::text) line ON line.number = r.number
JOIN (SELECT c.creator, max(c.last_started_at) AS last_started_at FROM schedules c GROUP BY c.creator) turn ON turn.creator = s.creator
WHERE r.finished_at IS NULL AND r.status = 'queued'
  AND CASE WHEN r.attempts = 0 THEN line.place <= s.max_instances ELSE r.attempt_at <= sqlc.arg(now)::timestamptz END
ORDER BY cardinality(array_positions(@holders::text[], s.creator)) + row_number() OVER (PARTITION BY s.creator ORDER BY r.number),
         turn.last_started_at, r.number
LIMIT @most;

-- name: StartRun :exec
WITH turn AS (UPDATE schedules SET last_started_at = clock_timestamp() WHERE id = @schedule_id)
UPDATE schedule_runs SET status = 'running', attempts = @attempts, attempt_at = @attempt_at, call = @call, started_at = @started_at,
                         task_id = '', holder = @holder, lease_ends = clock_timestamp() + make_interval(secs => sqlc.arg(lease)::float8)
WHERE number = @number;

-- name: AdoptRuns :many
UPDATE schedule_runs r SET holder = @holder, lease_ends = clock_timestamp() + make_interval(secs => sqlc.arg(lease)::float8)
WHERE r.number IN (SELECT u.number FROM unattended_runs u ORDER BY u.number LIMIT @most) AND r.status = 'running' AND r.lease_ends < now()
RETURNING r.*;

-- name: RenewRun :exec
UPDATE schedule_runs SET lease_ends = now() + make_interval(secs => sqlc.arg(lease)::float8) WHERE number = @number AND holder = @holder;

-- name: ReleaseRun :execrows
UPDATE schedule_runs SET status = @status, attempt_at = @attempt_at, task_id = @task_id, acted = @acted, finished_at = @finished_at, outcome = @outcome,
                         holder = '', lease_ends = 'epoch'
WHERE number = @number AND holder = @holder;

-- A result was bounded when it was stored. Earlier releases stored a message whole, so only its start is read.
-- name: Runs :many
SELECT number, schedule_id, run_id, scheduled_at, status, manual, coalesced, attempts, attempt_at, call, task_id, acted,
       holder, lease_ends, started_at, finished_at,
       (CASE WHEN substr(outcome, 1, 9) = '{"result"' THEN outcome ELSE substr(outcome, 1, 32768) END)::bytea AS outcome
FROM schedule_runs WHERE schedule_id = @schedule_id AND number < @before ORDER BY number DESC LIMIT @most;

-- name: PruneRuns :exec
DELETE FROM schedule_runs r WHERE r.schedule_id = @schedule_id AND r.finished_at IS NOT NULL AND r.number <= (
    SELECT k.number FROM schedule_runs k WHERE k.schedule_id = @schedule_id AND k.finished_at IS NOT NULL ORDER BY k.number DESC OFFSET @keep LIMIT 1);

-- name: FailedLastRuns :many
SELECT s.name, r.number FROM schedules s JOIN schedule_runs r ON r.number = (
    SELECT max(e.number) FROM schedule_runs e WHERE e.schedule_id = s.id AND e.status IN ('succeeded', 'failed', 'unknown'))
WHERE s.name = ANY (@names::text[]) AND r.status <> 'succeeded';
