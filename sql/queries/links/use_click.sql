-- Hot. $3: now, if this is the last click.
UPDATE links SET used_clicks = used_clicks + 1, used_up_at = $3 WHERE fold = $1 AND code = $2;
