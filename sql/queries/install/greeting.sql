-- What a new connection asks first.
SELECT schema_version, code_key, secret, created_at, pg_backend_pid() AS pid FROM install;
