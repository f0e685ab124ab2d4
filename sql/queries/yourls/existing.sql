-- The owner $1's oldest link to the URL $2 that opens for anyone and for good. The inner limit
-- bounds the work for an owner with a great many.
SELECT *
  FROM (SELECT links.*
          FROM links
         WHERE hashtext(long_url) = hashtext($2::text) AND owner_id = $1::bigint
           AND long_url = $2::text
           AND password_hash IS NULL AND max_clicks IS NULL AND expires_at IS NULL
           AND (starts_at IS NULL OR starts_at <= $3::timestamptz)
           AND NOT blocked AND NOT disabled
         LIMIT 100) AS plain
 ORDER BY created_at, id
 LIMIT 1;
