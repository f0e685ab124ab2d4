-- Hot: each host asks this three times a second. $1: the last change that its cache has.
-- $2 to $5: two links that it has. Without the LIMIT the planner expects a million rows, and behind
-- a pooler, where JIT stays on, compiles the query each time.
SELECT schema_version, counter.number AS change,
       (SELECT token FROM changes WHERE number = counter.number) AS token,
       (SELECT token FROM changes WHERE number = $1) AS mark_token,
       EXISTS (SELECT 1 FROM links WHERE fold = $2 AND id = $3::bigint) AS has_newest,
       EXISTS (SELECT 1 FROM links WHERE fold = $4 AND id = $5::bigint) AS has_elder,
       CASE WHEN NOT pg_is_in_recovery() THEN (pg_current_wal_flush_lsn() - '0/0')::bigint END AS wal,
       coalesce((SELECT finished_at FROM cron_runs), install.created_at) AS last_cron
  FROM install, change_counter AS counter
 LIMIT 1;
