-- $1: the schema's version. $2, $3: keys, which only a new install takes.
INSERT INTO install (schema_version, code_key, secret) VALUES ($1, $2, $3)
    ON CONFLICT (only_row) DO UPDATE SET schema_version = excluded.schema_version;
