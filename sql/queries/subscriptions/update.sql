-- A new target need not wait out the failures of the old one.
WITH hurried AS (
    UPDATE deliveries
       SET due_at = now()
     WHERE subscription_id = $1 AND due_at > now()
       AND $2::text <> (SELECT target FROM subscriptions WHERE id = $1)
    RETURNING id
)
UPDATE subscriptions
   SET target = $2, secret = $3, events = $4, time_zone = $5, quiet_from = $6, quiet_to = $7,
       stopped = $8, paused_until = CASE WHEN target = $2 THEN paused_until ELSE '-infinity' END
 WHERE id = $1;
