-- $3 links of the owner $1 (NULL is everyone) from the offset $4, in the order that $2 names.
SELECT *
  FROM (SELECT links.id, links.code, links.long_url, links.title, links.created_at,
               links.imported_clicks + coalesce(totals.clicks, 0) + coalesce(fresh.clicks, 0)
                   AS clicks
          FROM links
          LEFT JOIN click_totals AS totals
                 ON totals.fold = links.fold AND totals.link_id = links.id
          LEFT JOIN (SELECT fold, link_id, sum(clicks)::bigint AS clicks
                       FROM click_batches
                      GROUP BY fold, link_id) AS fresh
                 ON fresh.fold = links.fold AND fresh.link_id = links.id
         WHERE links.long_url IS NOT NULL
           AND ($1::bigint IS NULL OR links.owner_id = $1::bigint)) AS counted
 ORDER BY CASE $2::text
          WHEN 'top' THEN -clicks
          WHEN 'bottom' THEN clicks
          WHEN 'rand' THEN (random() * 9e18)::bigint
          END,
          created_at DESC, id DESC
 LIMIT $3::bigint OFFSET $4::bigint;
