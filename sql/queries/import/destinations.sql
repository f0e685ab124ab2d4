-- The oldest link of owner $1 for each of the destinations $2 and each set of protections; and
-- perhaps others with the same hash. The "+ 0" keeps the plan from walking all the owner's links.
SELECT DISTINCT ON (long_url, starts_at, expires_at, max_clicks, password_hash, disabled) *
  FROM links
 WHERE hashtext(long_url) = ANY (ARRAY(SELECT hashtext(url) FROM unnest($2::text[]) AS url))
   AND long_url IS NOT NULL AND owner_id + 0 = $1::bigint
 ORDER BY long_url, starts_at, expires_at, max_clicks, password_hash, disabled, created_at, code;
