-- The newest $3 dead letters of subscription $1 with ids below $2.
SELECT *
  FROM deliveries
 WHERE subscription_id = $1 AND due_at IS NULL AND id < $2
 ORDER BY id DESC
 LIMIT $3;
