-- Each live link of owner $1 that was clicked in the days $2 to $3, with a tally of those days.
SELECT code, title, string_agg(coalesce(quarters, detail), '') AS tally
  FROM click_totals
  JOIN click_days USING (fold, link_id)
  JOIN links ON links.fold = click_totals.fold AND links.id = click_totals.link_id
 WHERE click_totals.owner_id = $1 AND day BETWEEN $2 AND $3 AND long_url IS NOT NULL
 GROUP BY links.fold, links.spelling, code, title;
