-- Links of the owners $2 that expire after $3 and by $4, and whose event of kind $1 is still to
-- be raised. The first part stands alone so that Citus can run it on the shards.
WITH ending AS MATERIALIZED (
    SELECT fold, id, owner_id, expires_at
      FROM links
     WHERE least(expires_at, used_up_at) > $3::timestamptz
       AND least(expires_at, used_up_at) <= $4::timestamptz
       AND used_up_at IS NULL AND long_url IS NOT NULL AND owner_id = ANY ($2::bigint[])
)
SELECT fold, id
  FROM ending
 WHERE NOT EXISTS (SELECT FROM event_keys
                    WHERE key = $1::text || ' ' || ending.fold || ' ' || ending.id || ' '
                                || extract(epoch FROM date_trunc('second', expires_at))::bigint)
   AND EXISTS (SELECT FROM subscriptions
                WHERE owner_id = ending.owner_id AND $1 = ANY (events) AND created_at < expires_at)
 LIMIT $5;
