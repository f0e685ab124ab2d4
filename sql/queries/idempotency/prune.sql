DELETE FROM idempotency_keys WHERE at < now() - interval '1 day';
