-- name: Hooks :many
SELECT * FROM hooks WHERE @event::text = '' OR event = @event ORDER BY name;

-- name: SaveHook :one
INSERT INTO hooks (name, id, event, plugin, spec) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (name) DO UPDATE SET event = excluded.event, spec = excluded.spec
RETURNING id;

-- name: DeleteHook :exec
DELETE FROM hooks WHERE name = $1;
