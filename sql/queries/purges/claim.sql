-- Keeps up to $2 due purges of the target $1 from other senders, for long enough to send them.
-- Hosts follow a change within a second; two allow for a request that was under way.
WITH due AS (
    SELECT id FROM purges
     WHERE target = $1 AND due_at <= now()
     ORDER BY due_at
     LIMIT $2
       FOR UPDATE SKIP LOCKED
)
UPDATE purges
   SET due_at = now() + interval '30 seconds',
       settled_at = coalesce(settled_at, clock_timestamp() + interval '2 seconds')
  FROM due
 WHERE purges.id = due.id
RETURNING purges.id, url, settled_at <= now() AS is_settled;
