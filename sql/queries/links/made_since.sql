SELECT fold, created_at, id FROM links
 WHERE long_url IS NOT NULL AND (created_at, id) > ($1::timestamptz, $2::bigint)
 ORDER BY created_at, id
 LIMIT $3;
