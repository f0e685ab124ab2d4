-- Gives the owner $1 the token $2, unless someone else has it.
INSERT INTO yourls_tokens (owner_id, token)
SELECT $1::bigint, $2::text
 WHERE NOT EXISTS (SELECT FROM yourls_tokens WHERE token = $2::text AND owner_id <> $1::bigint)
    ON CONFLICT (owner_id) DO UPDATE SET token = excluded.token;
