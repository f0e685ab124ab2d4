-- The daily ($1) and weekly ($2) digests still to be raised, a batch at a time. A period counts as
-- over five minutes late, which lets its last clicks come in from other hosts.
SELECT id, owner_id, time_zone, kind, key, starts_at, ends_at,
       to_char(next_start - span, 'YYYY-MM-DD') AS first_day,
       to_char(next_start - interval '1 day', 'YYYY-MM-DD') AS last_day
  FROM subscriptions
  JOIN (VALUES ($1::text, 'day', interval '1 day'), ($2::text, 'week', interval '7 days'))
       AS period (kind, unit, span) ON kind = ANY (events),
       LATERAL (SELECT date_trunc(unit, (now() - interval '5 minutes') AT TIME ZONE time_zone))
       AS local (next_start),
       LATERAL (SELECT (next_start - span) AT TIME ZONE time_zone AS starts_at,
                       next_start AT TIME ZONE time_zone AS ends_at,
                       kind || ' ' || id || ' ' || to_char(next_start, 'YYYY-MM-DD') AS key) AS digest
 WHERE stopped IS NULL AND created_at < ends_at
   AND NOT EXISTS (SELECT FROM event_keys WHERE event_keys.key = digest.key)
 LIMIT 500;
