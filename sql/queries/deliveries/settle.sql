-- For subscription $1: the messages $2 arrived, and $3 failed, to be tried again after $4
-- milliseconds (negative: never) with the errors $5. It rests for $6 seconds, is stopped for the
-- reason $7, and its latest error is $8; each of these may be NULL.
WITH delivered AS (
    DELETE FROM deliveries WHERE id = ANY ($2::bigint[]) RETURNING kind, priority
), remembered AS (
    INSERT INTO sent_messages (subscription_id, kind, priority)
    SELECT $1::bigint, kind, priority
      FROM delivered
     WHERE (SELECT channel FROM subscriptions WHERE id = $1) <> 'webhook'
), failed AS (
    UPDATE deliveries
       SET attempts = attempts + 1, failed_at = now(), error = failure.error,
           due_at = CASE WHEN delay >= 0 THEN now() + delay * interval '1 millisecond' END
      FROM unnest($3::bigint[], $4::bigint[], $5::text[]) AS failure (id, delay, error)
     WHERE deliveries.id = ANY ($3) AND deliveries.id = failure.id
)
UPDATE subscriptions
   SET paused_until = greatest(paused_until, now() + $6::bigint * interval '1 second'),
       stopped = coalesce(stopped, $7),
       error = $8,
       delivered_at = CASE WHEN cardinality($2) > 0 THEN now() ELSE delivered_at END
 WHERE id = $1;
