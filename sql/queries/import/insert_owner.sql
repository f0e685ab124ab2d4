-- $2: the key's hash in hex. $3: a YOURLS token. Either may be NULL.
WITH owner AS (
    INSERT INTO owners (name, key_hash, admin, self_made, created_at)
    VALUES ($1, decode($2, 'hex'), $4, $5, $6)
    RETURNING id
), token AS (
    INSERT INTO yourls_tokens (owner_id, token) SELECT id, $3 FROM owner WHERE $3::text IS NOT NULL
)
SELECT id FROM owner;
