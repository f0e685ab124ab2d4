-- $1: name. $2: the key's hash, or NULL to revoke it.
UPDATE owners SET key_hash = $2 WHERE name = $1 RETURNING *;
