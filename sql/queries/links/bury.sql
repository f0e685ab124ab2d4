-- Makes tombstones. $1, $2: folds and ids. $3: if not NULL, only of links that had ended by then.
-- max_clicks stays: it tells `terse ingest` who counted the link's last clicks.
UPDATE links
   SET long_url = NULL, host = NULL, title = NULL, tags = '{}', starts_at = NULL, expires_at = NULL,
       used_clicks = 0, used_up_at = NULL, password_hash = NULL, imported_clicks = 0,
       forward_query = false, blocked = false, disabled = false
 WHERE fold = ANY ($1::text[]) AND id = ANY ($2::bigint[])
   -- Written so that it cannot be answered from links_ending, which would be read whole each time.
   AND ($3::timestamptz IS NULL OR (least(expires_at, used_up_at) <= $3) IS TRUE)
RETURNING fold, id;
