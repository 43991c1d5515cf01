-- name: Permissions :one
SELECT permissions FROM settings;

-- name: SetPermissions :exec
UPDATE settings SET permissions = $1;

-- name: DelegateKey :one
SELECT delegate_key FROM settings;
