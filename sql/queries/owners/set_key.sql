-- $1: name. $2: the key's hash, or NULL to revoke it. Whoever had the old key may have had the
-- YOURLS token too, so that goes as well. Revoking turns subscriptions off, or a later key would
-- bring back those that a thief made.
WITH owner AS (
    UPDATE owners SET key_hash = $2 WHERE name = $1 RETURNING *
), token AS (
    DELETE FROM yourls_tokens WHERE owner_id IN (SELECT id FROM owner) RETURNING owner_id
), alerts AS (
    UPDATE subscriptions SET stopped = 'Its owner''s key was revoked'
     WHERE owner_id IN (SELECT id FROM owner WHERE key_hash IS NULL) AND stopped IS NULL
)
SELECT *, EXISTS (SELECT FROM token) AS had_token FROM owner;
