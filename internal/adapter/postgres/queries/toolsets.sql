-- name: Toolsets :many
SELECT * FROM toolsets WHERE @every::boolean OR key = ANY (@keys::text[]);

-- name: SaveToolset :exec
INSERT INTO toolsets (key, namespace, name, settings, updated_at) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (key) DO UPDATE SET settings = excluded.settings, updated_at = excluded.updated_at;

-- name: DeleteToolset :execrows
DELETE FROM toolsets WHERE key = $1;
