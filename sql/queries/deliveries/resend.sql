-- Queues the dead letter of subscription $1 with message id $2 again; all of them if that is NULL.
UPDATE deliveries
   SET due_at = now(), attempts = 0
 WHERE subscription_id = $1 AND due_at IS NULL AND message_id = coalesce($2, message_id);
