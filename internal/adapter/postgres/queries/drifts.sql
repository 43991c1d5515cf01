-- name: AddDrift :exec
INSERT INTO drifts AS d (skill_id, calls, example, last_at) VALUES ($1, $2, $3, $4)
ON CONFLICT (skill_id) DO UPDATE SET calls = d.calls + excluded.calls, example = excluded.example, last_at = excluded.last_at;

-- name: Drifts :many
SELECT s.namespace, s.name, d.calls, d.example, d.last_at FROM drifts d JOIN skills s ON s.id = d.skill_id
WHERE s.source = $1 AND s.source <> '' ORDER BY d.last_at DESC, s.id LIMIT 100;
