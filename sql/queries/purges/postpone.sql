-- The target $1 has asked for a pause of $2 seconds.
UPDATE purges
   SET due_at = now() + $2::integer * interval '1 second'
 WHERE id IN (SELECT id FROM purges
               WHERE target = $1 AND due_at < now() + $2::integer * interval '1 second'
                 FOR UPDATE SKIP LOCKED);
