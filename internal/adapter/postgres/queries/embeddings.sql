-- name: Embeddings :many
SELECT text_hash, vector FROM embeddings WHERE model = @model AND text_hash = ANY (@hashes::bytea[]);

-- name: SaveEmbeddings :exec
INSERT INTO embeddings (model, text_hash, vector)
SELECT @model, unnest(@hashes::bytea[]), unnest(@vectors::bytea[])
ON CONFLICT DO NOTHING;
