-- name: Bindings :many
SELECT * FROM bindings;

-- name: SaveBinding :exec
INSERT INTO bindings (capability, skill) VALUES ($1, $2)
ON CONFLICT (capability) DO UPDATE SET skill = excluded.skill;

-- name: DeleteBinding :execrows
DELETE FROM bindings WHERE capability = $1;
