-- name: CreateVersion :exec
INSERT INTO versions (skill_id, key, version, digest, source, manifest, smoke, endpoint, follows_base, level,
                      dependencies, promoted, published_at, hold, signature, signer, package, trust_level, trust_folders)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19);

-- name: SaveVersion :exec
UPDATE versions SET endpoint = $3, follows_base = $4, yanked = $5, promoted = $6, hold = $7, trust_level = $8, trust_folders = $9,
    yanked_at = CASE WHEN NOT $5 THEN NULL WHEN yanked THEN yanked_at ELSE now() END
WHERE skill_id = $1 AND key = $2;

-- name: SignVersion :exec
UPDATE versions SET signature = $3, signer = $4 WHERE skill_id = $1 AND key = $2;

-- name: VersionContent :one
SELECT source, manifest, smoke, signature, package FROM versions WHERE skill_id = $1 AND key = $2;

-- name: EmptyVersions :exec
UPDATE versions SET source = '', manifest = '', smoke = '{}', endpoint = '', follows_base = false,
                    dependencies = '{}', yanked = true, signature = NULL, signer = '', package = NULL
WHERE skill_id = $1;

-- name: Packages :many
SELECT digest, package FROM versions
WHERE skill_id = ANY (@skill_ids::bigint[]) AND digest = ANY (@digests::text[]) AND package IS NOT NULL;
