-- An owner with no links and no rights, for the length of one request.
INSERT INTO owners (name, key_hash) VALUES ($1, $2);
