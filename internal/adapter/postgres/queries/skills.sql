-- name: CreateSkill :exec
INSERT INTO skills (key, namespace_key, namespace, name, kind, renewed_at)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (key) DO NOTHING;

-- Rows are locked in one order, so that two batches cannot deadlock.
-- name: LockSkills :many
SELECT id FROM skills WHERE key = ANY (@keys::text[]) ORDER BY id FOR NO KEY UPDATE;

-- name: SkillIDs :many
SELECT id FROM skills WHERE key = ANY (@keys::text[]);

-- name: SkillIDsAfter :many
SELECT id FROM skills WHERE id > @after ORDER BY id LIMIT @most;

-- One statement, so that a skill and its versions are read at one moment.
-- Of the versions up to a revision, it reads only the current one.
-- name: Skills :many
SELECT sqlc.embed(s), v.version, v.digest, v.endpoint, v.follows_base, v.level, v.dependencies,
       v.yanked, v.yanked_at, v.promoted, v.published_at, v.hold, v.signer, v.trust_level, v.trust_folders, v.revision,
       (CASE WHEN v.key = s.current_version THEN v.manifest END)::bytea AS manifest,
       -- A package's source lists the hashes of its files, after a line that names it.
       (CASE WHEN v.key = s.current_version AND v.package IS NOT NULL
             THEN sha256(substr(v.source, position('\x0a'::bytea IN v.source))) END)::bytea AS files_hash
FROM skills s LEFT JOIN versions v ON v.skill_id = s.id AND v.skill_id = ANY (@ids::bigint[])
                                  AND (v.revision > @after OR v.key = s.current_version)
WHERE s.id = ANY (@ids::bigint[])
ORDER BY s.id;

-- name: SaveSkill :exec
UPDATE skills
SET current_version = $2, state = $3, reason = $4, successor = $5, pinned = $6, purged = $7, marked_at = $8,
    mark_cause = $9, state_before = $10, reason_before = $11, era = $12, renewed_at = $13, warned_of = $14,
    down = $15, canary_percent = $16, canary_since = $17, canary_calls = $18, canary_failures = $19,
    control_calls = $20, control_failures = $21, plugin = $22, claim = $23, vanished = $24, mirrored = $25,
    deprecated_at = CASE WHEN 'deprecated' NOT IN ($3::text, $10::text) THEN NULL
                         WHEN 'deprecated' IN (state, state_before) THEN deprecated_at
                         ELSE coalesce(sqlc.narg(deprecated_at)::timestamptz, now()) END
WHERE id = $1;

-- name: MarkUsed :exec
UPDATE skills SET last_used_at = greatest(last_used_at, @at::timestamptz) WHERE id = ANY (@ids::bigint[]);

-- Any skill that the sweeper could change or warn of, and few others.
-- name: SweepCandidates :many
SELECT id FROM skills s
WHERE state <> 'retired' AND NOT pinned AND (
    state = 'zombie'
    OR greatest(renewed_at, last_used_at) <= @idle_before::timestamptz
    OR EXISTS (SELECT FROM tallies t WHERE t.skill_id = s.id AND t.era = s.era AND t.failures > 0))
ORDER BY id;

-- Each skill is due after 0.75 to 1.25 intervals, by a share that its id fixes,
-- so skills that were published together drift apart. One that is down is due
-- ten times sooner. A source's first tool in service stands for them all, but a mirror's skills each have their own server.
-- name: TakeDueProbes :many
UPDATE skills SET probed_at = sqlc.arg(now)::timestamptz
WHERE id IN (
    SELECT s.id FROM skills s
    WHERE s.state <> 'retired' AND s.current_version IS NOT NULL
      AND (s.source = '' OR s.mirrored IS NOT NULL OR s.id = (
          SELECT min(o.id) FROM skills o WHERE o.source = s.source AND o.source <> '' AND o.state <> 'retired' AND o.current_version IS NOT NULL))
      AND greatest(s.probed_at, s.renewed_at) <= sqlc.arg(now)::timestamptz - make_interval(
          secs => sqlc.arg(every)::float8 * (0.75 + (s.id * 618 % 1000) / 2000.0) / CASE WHEN s.down THEN 10 ELSE 1 END)
    ORDER BY s.probed_at NULLS FIRST LIMIT @most FOR NO KEY UPDATE SKIP LOCKED)
RETURNING key;
