UPDATE links SET disabled = $3
 WHERE fold = ANY ($1::text[]) AND id = ANY ($2::bigint[]) AND disabled <> $3 AND long_url IS NOT NULL
RETURNING *;
