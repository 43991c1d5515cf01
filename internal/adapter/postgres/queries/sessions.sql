-- name: EndedSessions :many
SELECT * FROM ended_sessions WHERE @every::boolean OR id = ANY (@ids::text[]);

-- name: EndSession :exec
INSERT INTO ended_sessions (id, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: PruneEndedSessions :exec
DELETE FROM ended_sessions WHERE id IN (SELECT e.id FROM ended_sessions e WHERE e.expires_at < $1 FOR UPDATE SKIP LOCKED);

-- name: ClaimForm :execrows
INSERT INTO sent_forms (digest, sent_at) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: ReleaseForm :exec
DELETE FROM sent_forms WHERE digest = $1;

-- name: PruneForms :execrows
DELETE FROM sent_forms WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM sent_forms WHERE sent_at < @before::timestamptz LIMIT @most FOR UPDATE SKIP LOCKED));
