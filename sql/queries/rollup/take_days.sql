DELETE FROM click_days USING unnest($1::text[], $2::bigint[], $3::bigint[]) AS wanted (fold, link_id, day)
 WHERE click_days.fold = wanted.fold AND click_days.link_id = wanted.link_id
   AND click_days.day = wanted.day
RETURNING click_days.fold, click_days.link_id, detail;
