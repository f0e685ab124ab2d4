-- What stands in the way of the owner $1, with the key hash $2 (in hex) and the YOURLS token $3.
SELECT (SELECT id FROM owners WHERE name = $1) AS id,
       (SELECT key_hash IS NOT DISTINCT FROM decode($2, 'hex') FROM owners WHERE name = $1)
           AS has_same_key,
       EXISTS (SELECT 1 FROM owners WHERE key_hash = decode($2, 'hex'))
           OR EXISTS (SELECT 1 FROM yourls_tokens WHERE token = $3) AS is_key_taken;
