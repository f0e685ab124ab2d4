-- The links with folds $1 and ids $2, unless they have been renewed out of $3 to $4 meanwhile.
SELECT links.*
  FROM links
 WHERE fold = ANY ($1::text[]) AND id = ANY ($2::bigint[]) AND long_url IS NOT NULL
   AND expires_at > $3::timestamptz AND expires_at <= $4::timestamptz;
