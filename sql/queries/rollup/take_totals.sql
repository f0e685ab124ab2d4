DELETE FROM click_totals USING unnest($1::text[], $2::bigint[]) AS wanted (fold, link_id)
 WHERE click_totals.fold = wanted.fold AND click_totals.link_id = wanted.link_id
RETURNING click_totals.fold, click_totals.link_id, clicks, summary;
