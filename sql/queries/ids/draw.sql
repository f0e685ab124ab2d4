-- Hot. $1: how many. $2: the highest id that this host has issued. No row if a leap is due.
--
-- A restore rewinds the sequence under the same key, and the codes printed since the backup must
-- not come round again. So the sequence is kept above $2, and above a floor that rises with time:
-- 1,000 ids a second since the install, which leaves a century of codes.
WITH bounds AS MATERIALIZED (
    SELECT nextval('links_id_seq') AS next, greatest($2::bigint, by_clock, by_leap) AS floor
      FROM id_floor
     WHERE NOT may_be_restored
), first AS MATERIALIZED (
    SELECT CASE WHEN next > floor THEN next ELSE setval('links_id_seq', floor + 1) END AS id
      FROM bounds
)
SELECT CASE WHEN n = 1 THEN id ELSE nextval('links_id_seq') END AS id
  FROM first, generate_series(1, $1::integer) AS n;
