-- The owner's ($1) links among the $2 that have the most clicks rolled up.
SELECT links.*
  FROM (SELECT fold, link_id FROM click_totals
         WHERE owner_id = $1
         ORDER BY clicks DESC
         LIMIT $2) AS top
  JOIN links ON links.fold = top.fold AND links.id = top.link_id
 WHERE links.long_url IS NOT NULL;
