-- The live links of the owner $1, or with 0 everyone's.
SELECT links.*, (coalesce(totals.clicks, 0) + coalesce(shipped.clicks, 0))::bigint AS counted
  FROM links
  LEFT JOIN click_totals AS totals ON totals.fold = links.fold AND totals.link_id = links.id
  LEFT JOIN (SELECT fold, link_id, sum(clicks) AS clicks FROM click_batches GROUP BY 1, 2) AS shipped
         ON shipped.fold = links.fold AND shipped.link_id = links.id
 WHERE long_url IS NOT NULL AND ($1::bigint = 0 OR links.owner_id = $1)
 ORDER BY links.fold, code;
