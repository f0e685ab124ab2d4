-- Up to $3 links that ended from $1 (NULL: ever) to $2.
SELECT fold, id, least(expires_at, used_up_at) AS ended_at FROM links
 WHERE least(expires_at, used_up_at) BETWEEN coalesce($1::timestamptz, '-infinity') AND $2
 ORDER BY least(expires_at, used_up_at)
 LIMIT $3;
