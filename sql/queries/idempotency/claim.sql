-- Hot. The update changes nothing, but waits for a rival and returns its row.
INSERT INTO idempotency_keys (key, position) VALUES ($1, $2)
    ON CONFLICT (key, position) DO UPDATE SET code = idempotency_keys.code
RETURNING code;
