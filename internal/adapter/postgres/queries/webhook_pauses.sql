-- name: PauseWebhook :exec
INSERT INTO webhook_pauses AS p (owner, url_hash, gone, ends_at) VALUES ($1, $2, $3, $4)
ON CONFLICT (owner, url_hash) DO UPDATE SET gone = p.gone OR excluded.gone, ends_at = greatest(p.ends_at, excluded.ends_at);

-- name: WebhookPause :many
SELECT gone, ends_at FROM webhook_pauses WHERE owner = $1 AND url_hash = $2;

-- name: ResumeWebhooks :exec
DELETE FROM webhook_pauses WHERE owner = $1;
