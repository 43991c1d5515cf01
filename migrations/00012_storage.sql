-- +goose Up

-- What each namespace has published. A plugin may be staged before its namespace is made.
-- Triggers keep the count, so that it stays right while replicas of an earlier release write too.
CREATE TABLE storage (
    namespace_key text PRIMARY KEY,
    used          bigint NOT NULL DEFAULT 0,
    -- NULL for the default.
    quota         bigint
);

CREATE FUNCTION use_storage(namespace text, bytes bigint) RETURNS void LANGUAGE sql AS $$
    INSERT INTO storage AS s (namespace_key, used) SELECT namespace, bytes WHERE bytes <> 0
    ON CONFLICT (namespace_key) DO UPDATE SET used = s.used + excluded.used
$$;

CREATE FUNCTION version_bytes(v versions) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(octet_length(v.source) + octet_length(v.manifest) + coalesce(octet_length(v.package::text), 0), 0)::bigint
$$;

-- +goose StatementBegin
CREATE FUNCTION count_storage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'versions' THEN
        PERFORM use_storage(s.namespace_key, version_bytes(NEW) - version_bytes(OLD)) FROM skills s WHERE s.id = NEW.skill_id;
    WHEN 'blob_holders' THEN
        PERFORM use_storage(s.namespace_key, octet_length(b.content) * CASE TG_OP WHEN 'DELETE' THEN -1 ELSE 1 END)
        FROM skills s, blobs b WHERE s.id = coalesce(NEW.skill_id, OLD.skill_id) AND b.sha256 = coalesce(NEW.sha256, OLD.sha256);
    WHEN 'plugin_versions' THEN
        PERFORM use_storage(split_part(NEW.plugin, '/', 1), octet_length(NEW.archive) - coalesce(octet_length(OLD.archive), 0));
    END CASE;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER count_storage AFTER INSERT OR DELETE ON blob_holders FOR EACH ROW EXECUTE FUNCTION count_storage();
CREATE TRIGGER count_storage AFTER INSERT OR UPDATE OF source ON versions FOR EACH ROW EXECUTE FUNCTION count_storage();
CREATE TRIGGER count_storage AFTER INSERT OR UPDATE OF archive ON plugin_versions FOR EACH ROW EXECUTE FUNCTION count_storage();

-- A namespace that already holds over half of the default quota gets room to double.
INSERT INTO storage (namespace_key, used, quota)
SELECT namespace_key, sum(bytes), CASE WHEN sum(bytes) > 512 * 1024 * 1024 THEN 2 * sum(bytes) END
FROM (
    SELECT s.namespace_key, version_bytes(v) AS bytes FROM versions v JOIN skills s ON s.id = v.skill_id
    UNION ALL
    SELECT s.namespace_key, octet_length(b.content) FROM blob_holders h JOIN blobs b USING (sha256) JOIN skills s ON s.id = h.skill_id
    UNION ALL
    SELECT split_part(plugin, '/', 1), octet_length(archive) FROM plugin_versions
) stored GROUP BY namespace_key;
