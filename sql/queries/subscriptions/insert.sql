-- Gives no row if owner $1 has $10 subscriptions already.
INSERT INTO subscriptions (owner_id, channel, target, secret, events, time_zone,
                           quiet_from, quiet_to, stopped)
SELECT $1::bigint, $2::text, $3::text, $4::text, $5::text[], $6::text,
       $7::integer, $8::integer, $9::text
 WHERE (SELECT count(*) FROM subscriptions WHERE owner_id = $1) < $10::bigint
RETURNING *;
