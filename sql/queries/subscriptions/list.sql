-- The subscriptions of owner $1, or only the one with id $2, with their messages counted.
SELECT subscriptions.*, queue.dead,
       queue.waiting + (SELECT count(*) FROM held_events
                         WHERE subscription_id = subscriptions.id) AS waiting
  FROM subscriptions,
       LATERAL (SELECT count(due_at) AS waiting, count(*) - count(due_at) AS dead
                  FROM deliveries
                 WHERE subscription_id = subscriptions.id) AS queue
 WHERE owner_id = $1 AND id = coalesce($2, id)
 ORDER BY id;
