-- Hot. Queues events of kind $1 and priority $2 for their owners' subscriptions, or only for
-- subscription $3. An event whose key has been seen is left out; '' is no key.
WITH event AS (
    SELECT *
      FROM unnest($4::bigint[], $5::text[], $6::text[], $7::text[])
           WITH ORDINALITY AS event (owner_id, key, message_id, body, place)
), fresh AS (
    INSERT INTO event_keys (key)
    SELECT key FROM event WHERE key <> '' ORDER BY key
        ON CONFLICT DO NOTHING
    RETURNING key
), addressed AS (
    SELECT subscriptions.id, channel, message_id, body
      FROM event
      JOIN subscriptions USING (owner_id)
      JOIN owners ON owners.id = event.owner_id
     WHERE coalesce(subscriptions.id = $3::bigint, $1::text = ANY (events))
       AND stopped IS NULL AND key_hash IS NOT NULL AND (admin OR channel <> 'sms')
       AND (key = '' OR key IN (SELECT key FROM fresh))
     ORDER BY place
), held AS (
    INSERT INTO held_events (subscription_id, kind, priority, message_id, body)
    SELECT id, $1, $2::integer, message_id, body FROM addressed WHERE channel <> 'webhook'
)
INSERT INTO deliveries (subscription_id, kind, priority, message_id, body)
SELECT id, $1, $2::integer, message_id, body FROM addressed WHERE channel = 'webhook';
