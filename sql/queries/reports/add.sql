INSERT INTO reports (link_id, code, owner_id, reasons, reported_at)
VALUES ($1, $2, $3, ARRAY[$4::text], $5)
    ON CONFLICT (link_id) DO UPDATE
   SET times = reports.times + 1,
       reasons = (excluded.reasons || array_remove(reports.reasons, $4::text))[1:5],
       reported_at = excluded.reported_at;
