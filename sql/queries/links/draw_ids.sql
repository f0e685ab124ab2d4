-- Hot. $1: how many. $2: the highest id that this host has issued.
--
-- A restore rewinds the sequence under the same key, and the codes printed since the backup must
-- not come round again. So the sequence is kept above $2, and above 1,000 times the seconds since
-- the install, which leaves a century of codes. A burst can outrun that clock, so a restore from a
-- dump also skips ahead by a random one to twelve days' worth.
WITH restored AS (
    UPDATE install SET written_by = DEFAULT
     WHERE xmin::text::bigint <> written_by
    RETURNING (1e8 + random() * 9e8)::bigint AS skip
), bounds AS MATERIALIZED (
    SELECT nextval('links_id_seq') AS next,
           greatest($2::bigint, (extract(epoch FROM now() - created_at) * 1000)::bigint) AS floor,
           coalesce((SELECT skip FROM restored), 0) AS skip
      FROM install
), first AS MATERIALIZED (
    SELECT CASE WHEN next > floor AND skip = 0 THEN next
                ELSE setval('links_id_seq', greatest(next, floor) + skip + 1) END AS id
      FROM bounds
)
SELECT CASE WHEN n = 1 THEN id ELSE nextval('links_id_seq') END AS id
  FROM first, generate_series(1, $1::integer) AS n;
