-- An array cannot hold arrays of unlike lengths, so each search's hits come as text.
-- name: SaveSearches :exec
INSERT INTO searches (caller, at, request_key, request, hits, top_score)
SELECT unnest(@callers::text[]), unnest(@ats::timestamptz[]), unnest(@request_keys::bytea[]), unnest(@requests::text[]),
       unnest(@hits::text[])::bigint[], unnest(@top_scores::float8[]);

-- name: RecentSearches :many
SELECT s.id, s.caller, s.at, s.request_key, s.hits, s.top_score, s.met_at
FROM searches s WHERE s.id = ANY (ARRAY(
    SELECT unnest(ARRAY(
        SELECT own.id FROM searches own WHERE own.caller = wanted.caller AND own.at BETWEEN wanted.since AND wanted.until
        ORDER BY own.at DESC LIMIT @most))
    FROM (SELECT unnest(@callers::text[]) AS caller, unnest(@sinces::timestamptz[]) AS since,
                 unnest(@untils::timestamptz[]) AS until) AS wanted))
ORDER BY s.at DESC, s.id DESC;

-- name: SearchRequests :many
SELECT id, request FROM searches WHERE id = ANY (@ids::bigint[]);

-- name: MeetSearches :exec
UPDATE searches SET met_at = sent.at, request = '', request_key = ''
FROM (SELECT unnest(@ids::bigint[]) AS id, unnest(@ats::timestamptz[]) AS at) AS sent
WHERE searches.id = sent.id;

-- name: UnmetSearches :many
SELECT grouped.request_key, grouped.count, grouped.callers, latest.request, latest.at,
       coalesce((SELECT k.namespace || '/' || k.name FROM skills k WHERE k.id = latest.hits[1]), '')::text AS top_skill
FROM (
    SELECT s.request_key, count(*) AS count, count(DISTINCT s.caller) AS callers, max(s.id) AS latest_id
    FROM searches s WHERE s.met_at IS NULL AND s.at >= @since
    GROUP BY s.request_key
    HAVING count(*) < @after_count::bigint OR count(*) = @after_count::bigint AND s.request_key > @after_key::bytea
    ORDER BY count(*) DESC, s.request_key LIMIT @most
) AS grouped JOIN searches latest ON latest.id = grouped.latest_id
ORDER BY grouped.count DESC, grouped.request_key;

-- name: EraseSearches :exec
DELETE FROM searches WHERE @caller::text = '' OR caller = @caller::text;

-- name: PruneSearches :execrows
DELETE FROM searches WHERE id = ANY (ARRAY(
    SELECT s.id FROM searches s
    WHERE s.at < @before::timestamptz OR s.met_at IS NOT NULL AND s.at < @met_before::timestamptz
        OR s.id <= (SELECT max(newest.id) FROM searches newest) - @kept::bigint
    LIMIT @most FOR UPDATE SKIP LOCKED));
