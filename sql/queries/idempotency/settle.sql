-- Hot.
UPDATE idempotency_keys SET code = $3 WHERE key = $1 AND position = $2;
