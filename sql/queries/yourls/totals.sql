-- How many links the owner $1 (NULL is everyone) has, and how many clicks those have had.
SELECT count(*) AS links,
       coalesce(sum(links.imported_clicks + coalesce(totals.clicks, 0) + coalesce(fresh.clicks, 0)),
                0)::bigint AS clicks
  FROM links
  LEFT JOIN click_totals AS totals ON totals.fold = links.fold AND totals.link_id = links.id
  LEFT JOIN (SELECT fold, link_id, sum(clicks)::bigint AS clicks
               FROM click_batches
              GROUP BY fold, link_id) AS fresh
         ON fresh.fold = links.fold AND fresh.link_id = links.id
 WHERE links.long_url IS NOT NULL AND ($1::bigint IS NULL OR links.owner_id = $1::bigint);
