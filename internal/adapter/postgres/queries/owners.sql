-- name: AddCallerTallies :exec
INSERT INTO caller_tallies AS t (skill_id, day, caller, version, caller_name, calls, failures, refusals, last_used_at)
SELECT @skill_id::bigint, @day::timestamptz, caller, version, max(name), sum(calls), sum(failures), sum(refusals), max(at)
FROM (SELECT unnest(@callers::text[]) AS caller, unnest(@versions::text[]) AS version, unnest(@names::text[]) AS name,
             unnest(@calls::bigint[]) AS calls, unnest(@failures::bigint[]) AS failures, unnest(@refusals::bigint[]) AS refusals,
             unnest(@ats::timestamptz[]) AS at) AS sent
GROUP BY caller, version
ON CONFLICT (skill_id, caller, version, day) DO UPDATE
SET calls = t.calls + excluded.calls, failures = t.failures + excluded.failures, refusals = t.refusals + excluded.refusals,
    last_used_at = greatest(t.last_used_at, excluded.last_used_at);

-- With a version, it also gives the rows whose version is not known.
-- name: CallerTallies :many
SELECT caller, max(caller_name)::text AS caller_name, version, sum(calls)::bigint AS calls, sum(failures)::bigint AS failures,
       sum(refusals)::bigint AS refusals, max(last_used_at)::timestamptz AS last_used_at
FROM caller_tallies
WHERE skill_id = @skill_id AND day >= @since AND (@of_version::text = '' OR version IN ('', @of_version::text))
GROUP BY caller, version ORDER BY 7 DESC, caller, version LIMIT @most;

-- name: ErrorCodesOfDay :many
SELECT code FROM error_tallies WHERE skill_id = $1 AND day = $2;

-- A reported call has no message, and must not erase one.
-- name: AddErrorTally :exec
INSERT INTO error_tallies AS t (skill_id, day, code, count, last_message, last_stderr, last_at) VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (skill_id, day, code) DO UPDATE
SET count = t.count + excluded.count, last_message = coalesce(nullif(excluded.last_message, ''), t.last_message),
    last_stderr = coalesce(nullif(excluded.last_stderr, ''), t.last_stderr), last_at = greatest(t.last_at, excluded.last_at);

-- name: ErrorTallies :many
SELECT code, sum(count)::bigint AS count,
       (array_agg(last_message ORDER BY last_message = '', day DESC))[1]::text AS last_message,
       (array_agg(last_stderr ORDER BY last_stderr = '', day DESC))[1]::text AS last_stderr, max(last_at)::timestamptz AS last_at
FROM error_tallies WHERE skill_id = @skill_id AND day >= @since
GROUP BY code ORDER BY 5 DESC, code LIMIT @most;

-- name: EraseErrorTallies :exec
DELETE FROM error_tallies WHERE skill_id = $1;

-- name: PruneCallerTallies :execrows
DELETE FROM caller_tallies WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM caller_tallies WHERE day < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));

-- name: PruneErrorTallies :execrows
DELETE FROM error_tallies WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM error_tallies WHERE day < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));

-- name: SchedulesCalling :many
SELECT name, creator, (spec ->> 'skill')::text AS skill FROM schedules WHERE skill_key = $1 AND stopped = '' ORDER BY name;
