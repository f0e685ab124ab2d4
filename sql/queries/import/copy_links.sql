COPY links (
    fold, spelling, code, kind, id, owner_id, created_at, long_url, host, title, tags,
    starts_at, expires_at, max_clicks, used_clicks, used_up_at, password_hash, imported_clicks,
    forward_query, blocked, disabled
) FROM STDIN (FORMAT binary);
