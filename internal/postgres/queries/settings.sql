-- name: Permissions :one
SELECT permissions FROM settings;

-- name: SetPermissions :exec
UPDATE settings SET permissions = $1;
