-- Dead letters last 30 days, and so does what waits for a subscription that is off or whose owner
-- is revoked.
WITH idle AS (
    SELECT id
      FROM subscriptions
     WHERE stopped IS NOT NULL OR (SELECT key_hash IS NULL FROM owners WHERE owners.id = owner_id)
), keys AS (
    DELETE FROM event_keys WHERE at < now() - interval '35 days'
), sent AS (
    DELETE FROM sent_messages WHERE at < now() - interval '24 hours'
), held AS (
    DELETE FROM held_events
     WHERE subscription_id NOT IN (SELECT id FROM subscriptions)
        OR created_at < now() - interval '30 days' AND subscription_id IN (SELECT id FROM idle)
)
DELETE FROM deliveries
 WHERE subscription_id NOT IN (SELECT id FROM subscriptions)
    OR due_at IS NULL AND failed_at < now() - interval '30 days'
    OR created_at < now() - interval '30 days' AND subscription_id IN (SELECT id FROM idle);
