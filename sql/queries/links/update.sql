UPDATE links
   SET long_url = $3, host = $4, title = $5, tags = $6, starts_at = $7, expires_at = $8,
       max_clicks = $9, used_clicks = $10, used_up_at = $11, password_hash = $12,
       forward_query = $13, blocked = $14
 WHERE fold = $1 AND code = $2;
