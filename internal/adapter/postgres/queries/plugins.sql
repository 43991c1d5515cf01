-- name: Plugins :many
SELECT * FROM plugins ORDER BY key;

-- name: SavePlugin :exec
INSERT INTO plugins (key, namespace, name, active, previous, reach, requires) VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (key) DO UPDATE SET active = excluded.active, previous = excluded.previous, reach = excluded.reach, requires = excluded.requires;

-- name: RemovePlugin :exec
WITH gone AS (DELETE FROM plugins p WHERE p.key = @plugin)
UPDATE plugin_versions v SET removed_at = @now::timestamptz, accepted = false WHERE v.plugin = @plugin AND v.removed_at IS NULL;

-- name: PluginSummaries :many
SELECT summary FROM plugin_versions WHERE plugin = $1 AND removed_at IS NULL;

-- name: PluginVersion :many
SELECT summary, accepted, removed_at FROM plugin_versions WHERE plugin = $1 AND key = $2;

-- name: PluginArchive :one
SELECT archive FROM plugin_versions WHERE plugin = $1 AND key = $2;

-- name: StagePluginVersion :exec
INSERT INTO plugin_versions (plugin, key, summary, archive) VALUES ($1, $2, $3, $4)
ON CONFLICT (plugin, key) DO UPDATE SET summary = excluded.summary, archive = excluded.archive, removed_at = NULL;

-- name: AcceptPluginVersion :exec
UPDATE plugin_versions SET accepted = true WHERE plugin = $1 AND key = $2;

-- name: PrunePluginArchives :execrows
UPDATE plugin_versions SET archive = '' WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM plugin_versions WHERE removed_at < @before::timestamptz AND archive <> '' LIMIT @most FOR UPDATE SKIP LOCKED));
