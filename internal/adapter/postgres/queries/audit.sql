-- name: Audit :exec
INSERT INTO audit (at, actor, actor_name, action, namespace, namespace_key, skill, skill_key, version, detail)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);

-- name: AuditEntries :many
SELECT * FROM audit
WHERE id < @before
  AND (namespace_key ~ @within::text OR namespace_key = '' AND actor = @reader)
  AND (@namespace_key::text = '' OR namespace_key = @namespace_key)
  AND (@skill_key::text = '' OR skill_key = @skill_key)
  AND (@action::text = '' OR action = @action
       OR CASE WHEN @action = 'promote' AND action = 'rollout' THEN detail ->> 'percent' = '100' ELSE false END)
ORDER BY id DESC LIMIT @most;
