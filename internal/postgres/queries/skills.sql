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
-- name: Skills :many
SELECT sqlc.embed(s), v.version, v.digest, v.endpoint, v.follows_base, v.level, v.dependencies,
       v.yanked, v.promoted, v.published_at,
       (CASE WHEN v.key = s.current_version THEN v.manifest END)::bytea AS manifest
FROM skills s LEFT JOIN versions v ON v.skill_id = s.id AND v.skill_id = ANY (@ids::bigint[])
WHERE s.id = ANY (@ids::bigint[])
ORDER BY s.id;

-- name: SaveSkill :exec
UPDATE skills
SET current_version = $2, state = $3, reason = $4, successor = $5, pinned = $6, purged = $7, marked_at = $8,
    mark_cause = $9, state_before = $10, reason_before = $11, era = $12, renewed_at = $13, warned_of = $14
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
