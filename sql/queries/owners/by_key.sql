-- Hot. $1: the key's hash.
SELECT * FROM owners WHERE key_hash = $1;
