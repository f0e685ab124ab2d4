-- Has cron check the links of the domains in $1 at its next run, and again once every statement
-- that could have seen the old blocklist has ended or timed out.
INSERT INTO unsettled_blocks (domain, due_at)
SELECT domain, now() + delay
  FROM unnest($1::text[]) AS domain, unnest('{0 minutes, 11 minutes}'::interval[]) AS delay;
