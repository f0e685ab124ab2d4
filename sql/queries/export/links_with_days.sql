-- The links and tombstones of the owner $1, or with 0 everyone's: a row for each day with clicks,
-- rolled up or not, and else one. The test of $1 is a subquery because Citus loses all days, with a
-- mere warning, when a constant lets it drop the IN beside it.
SELECT links.*, owners.name AS owner, days.day, days.tally,
       (coalesce(totals.clicks, 0) + coalesce(shipped.clicks, 0))::bigint AS counted
  FROM links
  JOIN owners ON owners.id = links.owner_id
  LEFT JOIN click_totals AS totals
         ON totals.fold = links.fold AND totals.link_id = links.id AND long_url IS NOT NULL
  LEFT JOIN (SELECT fold, link_id, sum(clicks) AS clicks FROM click_batches GROUP BY 1, 2) AS shipped
         ON shipped.fold = links.fold AND shipped.link_id = links.id AND long_url IS NOT NULL
  LEFT JOIN (SELECT fold, link_id, day, string_agg(tally, '') AS tally
               FROM (SELECT fold, link_id, day, detail AS tally FROM click_days
                     UNION ALL
                     SELECT fold, link_id, split_part(line, E'\t', 1)::bigint / 96, line || E'\n'
                       FROM click_batches, unnest(string_to_array(tally, E'\n')) AS line
                      WHERE line <> '') AS parts
              WHERE (SELECT $1::bigint = 0) OR fold IN (SELECT fold FROM links WHERE owner_id = $1)
              GROUP BY 1, 2, 3) AS days
         ON days.fold = links.fold AND days.link_id = links.id AND long_url IS NOT NULL
 WHERE $1 = 0 OR links.owner_id = $1
 ORDER BY links.fold, code, days.day;
