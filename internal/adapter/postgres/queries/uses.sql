-- name: SaveUses :exec
INSERT INTO uses (skill_id, caller, request_key, request, at)
SELECT sent.skill_id, sent.caller, sent.request_key, sent.request, sent.at
FROM (SELECT unnest(@skill_ids::bigint[]) AS skill_id, unnest(@callers::text[]) AS caller, unnest(@request_keys::bytea[]) AS request_key,
             unnest(@requests::text[]) AS request, unnest(@ats::timestamptz[]) AS at) AS sent
WHERE (SELECT NOT purged FROM skills WHERE skills.id = sent.skill_id)
ON CONFLICT (skill_id, caller, request_key) DO UPDATE SET at = greatest(uses.at, excluded.at);

-- Every caller's newest use is kept before any caller's second, and so on.
-- name: TrimUses :exec
DELETE FROM uses WHERE id = ANY (ARRAY(
    SELECT placed.id FROM (
        SELECT own.id, own.turn, row_number() OVER (PARTITION BY own.skill_id ORDER BY own.turn, own.at DESC, own.id DESC) AS place
        FROM (SELECT u.id, u.skill_id, u.at, row_number() OVER (PARTITION BY u.skill_id, u.caller ORDER BY u.at DESC, u.id DESC) AS turn
              FROM uses u WHERE u.skill_id = ANY (@skill_ids::bigint[])) AS own
    ) AS placed
    WHERE placed.turn > @per_caller::bigint OR placed.place > @per_skill::bigint));

-- name: Uses :many
SELECT u.skill_id, u.caller, u.request, u.at, v.vector
FROM uses u LEFT JOIN use_vectors v ON v.use_id = u.id AND v.model = @model
WHERE u.skill_id = ANY (@skill_ids::bigint[]) AND u.at >= @since
ORDER BY u.skill_id, u.at DESC, u.id DESC;

-- name: ClaimUses :many
WITH claimed AS (
    INSERT INTO use_vectors (use_id, model)
    SELECT u.id, @model::text FROM uses u
    WHERE u.skill_id = ANY (@skill_ids::bigint[]) AND NOT EXISTS (
        SELECT FROM use_vectors v WHERE v.use_id = u.id AND v.model = @model::text
            AND (v.vector IS NOT NULL OR v.claimed_at > now() - make_interval(secs => @lease::float8)))
    LIMIT @most
    ON CONFLICT (use_id, model) DO UPDATE SET claimed_at = now()
    RETURNING use_id)
SELECT uses.id, uses.skill_id, uses.request FROM claimed JOIN uses ON uses.id = claimed.use_id;

-- name: SaveUseVectors :exec
UPDATE use_vectors SET vector = sent.vector
FROM (SELECT unnest(@ids::bigint[]) AS id, unnest(@vectors::bytea[]) AS vector) AS sent
WHERE use_id = sent.id AND model = @model;

-- name: KeysOfSkills :many
SELECT key FROM skills WHERE id = ANY (@ids::bigint[]);

-- name: ForgetSkill :execrows
DELETE FROM uses WHERE skill_id = $1;

-- name: ForgetCaller :many
DELETE FROM uses WHERE caller = $1 RETURNING skill_id;

-- name: PruneUses :many
DELETE FROM uses WHERE id = ANY (ARRAY(SELECT id FROM uses WHERE at < @before::timestamptz LIMIT @most)) RETURNING skill_id;
