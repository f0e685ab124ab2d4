-- Dead letters last 30 days, and so do the messages of a subscription that is off.
WITH keys AS (
    DELETE FROM event_keys WHERE at < now() - interval '35 days'
), sent AS (
    DELETE FROM sent_messages WHERE at < now() - interval '24 hours'
), held AS (
    DELETE FROM held_events WHERE subscription_id NOT IN (SELECT id FROM subscriptions)
)
DELETE FROM deliveries
 WHERE subscription_id NOT IN (SELECT id FROM subscriptions)
    OR due_at IS NULL AND failed_at < now() - interval '30 days'
    OR created_at < now() - interval '30 days'
       AND subscription_id IN (SELECT id FROM subscriptions WHERE stopped IS NOT NULL);
