-- The tables to distribute that are not yet, links first: the others are placed beside it.
SELECT name
  FROM unnest('{links, click_batches, click_days, click_totals}'::text[])
       WITH ORDINALITY AS wanted (name, position)
 WHERE NOT EXISTS (SELECT FROM pg_dist_partition
                    WHERE logicalrelid = name::regclass AND partmethod = 'h')
 ORDER BY position;
