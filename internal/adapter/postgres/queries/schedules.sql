-- name: SaveSchedule :exec
INSERT INTO schedules (name, id, spec, namespace_key, skill_key, max_instances, plugin, creator, paused, stopped, next_tick)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
ON CONFLICT (name) DO UPDATE SET
    spec = excluded.spec, namespace_key = excluded.namespace_key, skill_key = excluded.skill_key, max_instances = excluded.max_instances,
    plugin = excluded.plugin, creator = excluded.creator, paused = excluded.paused, stopped = excluded.stopped, next_tick = excluded.next_tick;

-- name: AdvanceSchedule :exec
UPDATE schedules SET next_tick = $2 WHERE id = $1;

-- name: DeleteSchedule :exec
DELETE FROM schedules WHERE id = $1;

-- name: ScheduleByName :many
SELECT * FROM schedules WHERE name = $1;

-- name: ScheduleByID :many
SELECT * FROM schedules WHERE id = $1;

-- name: VisibleSchedules :many
SELECT * FROM schedules WHERE name > @after AND (creator = @creator OR namespace_key ~ sqlc.arg(within)::text) ORDER BY name LIMIT @most;

-- name: PluginSchedules :many
SELECT * FROM schedules WHERE plugin = $1 AND plugin <> '' ORDER BY name;

-- name: UnstoppedSchedules :many
SELECT * FROM schedules WHERE creator = $1 AND stopped = '';

-- name: DueSchedules :many
SELECT * FROM schedules WHERE next_tick <= sqlc.arg(now)::timestamptz ORDER BY next_tick LIMIT @most;

-- name: CountSchedules :one
SELECT count(*) FROM schedules WHERE creator = $1;

-- name: ScheduleCreators :many
SELECT DISTINCT creator FROM schedules WHERE stopped = '';

-- name: ActiveSchedulesOf :many
SELECT skill_key, name, creator FROM schedules WHERE skill_key = ANY (@keys::text[]) AND NOT paused AND stopped = '';

-- The only query that an idle replica makes: three index lookups.
-- name: ScheduleWork :one
SELECT EXISTS (SELECT FROM schedules WHERE next_tick <= sqlc.arg(now)::timestamptz) AS ticks,
       EXISTS (SELECT FROM schedule_runs WHERE finished_at IS NULL AND status = 'queued' AND (attempts = 0 OR attempt_at <= sqlc.arg(now)::timestamptz)) AS queued,
       EXISTS (SELECT FROM unattended_runs) AS unattended;
