-- name: Hooks :many
SELECT name, id, event, plugin, spec FROM hooks WHERE @event::text = '' OR event = @event ORDER BY name;

-- name: HooksNamed :many
SELECT name, id, event, plugin, spec FROM hooks WHERE name = ANY (@names::text[]);

-- name: SaveHook :one
INSERT INTO hooks (name, id, event, plugin, spec) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (name) DO UPDATE SET event = excluded.event, spec = excluded.spec, failed_at = NULL, failure = ''
RETURNING id;

-- name: SetHookFailure :exec
UPDATE hooks SET failed_at = @failed_at::timestamptz, failure = @failure WHERE id = @id;

-- name: HookFailures :many
SELECT name, failed_at::timestamptz, failure FROM hooks WHERE name = ANY(@names::text[]) AND failed_at IS NOT NULL;

-- name: DeleteHook :exec
DELETE FROM hooks WHERE name = $1;
