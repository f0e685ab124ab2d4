-- Hot. People's clicks on the links of these folds.
SELECT fold, link_id, sum(clicks)::bigint AS clicks
  FROM (SELECT fold, link_id, clicks FROM click_totals WHERE fold = ANY ($1::text[])
        UNION ALL
        SELECT fold, link_id, clicks FROM click_batches WHERE fold = ANY ($1)) AS both_kinds
 GROUP BY fold, link_id;
