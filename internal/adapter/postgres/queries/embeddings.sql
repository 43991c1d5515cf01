-- name: Embeddings :many
SELECT text_hash, vector FROM embeddings WHERE model = @model AND text_hash = ANY (@hashes::bytea[]);

-- name: SaveEmbeddings :exec
INSERT INTO embeddings (model, text_hash, vector)
SELECT @model, unnest(@hashes::bytea[]), unnest(@vectors::bytea[])
ON CONFLICT DO NOTHING;

-- name: StoredModels :many
SELECT stored.model, count(*) AS vectors, coalesce(sum(stored.size), 0)::bigint AS bytes
FROM (SELECT e.model, octet_length(e.vector) AS size FROM embeddings e
      UNION ALL SELECT u.model, octet_length(u.vector) FROM use_vectors u) stored
GROUP BY stored.model ORDER BY stored.model;

-- name: DeleteEmbeddings :execrows
DELETE FROM embeddings WHERE ctid = ANY (ARRAY(
    SELECT e.ctid FROM embeddings e WHERE e.model = @model LIMIT @most FOR UPDATE SKIP LOCKED));

-- name: DeleteModelUseVectors :execrows
DELETE FROM use_vectors WHERE ctid = ANY (ARRAY(
    SELECT u.ctid FROM use_vectors u WHERE u.model = @model LIMIT @most FOR UPDATE SKIP LOCKED));
