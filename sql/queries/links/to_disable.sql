-- Up to $4 of the owner $1's links whose `disabled` is not yet $2, made from $3 on.
SELECT * FROM links
 WHERE owner_id = $1 AND long_url IS NOT NULL AND disabled <> $2
   AND created_at >= coalesce($3::timestamptz, '-infinity')
 ORDER BY created_at, id
 LIMIT $4;
