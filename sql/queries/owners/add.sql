-- $1: name. $2: the key's hash. $3: admin. $4: self-made. No row if the name has a key already.
INSERT INTO owners (name, key_hash, admin, self_made) VALUES ($1, $2, $3, $4)
    ON CONFLICT (name) DO UPDATE
   SET key_hash = excluded.key_hash, admin = excluded.admin, self_made = excluded.self_made
 WHERE owners.key_hash IS NULL AND excluded.key_hash IS NOT NULL
RETURNING *;
