-- Hot. A link's ($1, $2) tallies for the quarters from $3 up to $4; with $5, its facets of all
-- time. It is one statement, so that a rollup cannot make it miss a click or see one twice.
-- $6: the days asked for are UTC's, so a day's summary serves as its quarters.
-- Where `quarters` is NULL, `facets` serves for both.
SELECT tally AS facets, NULL AS quarters, 0::bigint AS day
  FROM click_batches WHERE fold = $1 AND link_id = $2
UNION ALL
SELECT summary, '', 0 FROM click_totals WHERE fold = $1 AND link_id = $2 AND $5::boolean
UNION ALL
SELECT CASE WHEN $5 THEN NULL
            WHEN day * 96 >= $3::bigint AND (day + 1) * 96 <= $4::bigint THEN summary
            ELSE detail END,
       CASE WHEN NOT $6::boolean THEN coalesce(quarters, detail) WHEN $5 THEN summary END, day
  FROM click_days
 WHERE fold = $1 AND link_id = $2 AND day BETWEEN $3 / 96 AND ($4 - 1) / 96;
