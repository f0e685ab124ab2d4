-- Hot. $16: the host and the domains above it. No row if one is blocked or the code is taken.
-- A generated code keeps out of any fold in use, so that it takes no spelling from another link.
INSERT INTO links (fold, spelling, code, kind, id, owner_id, long_url, host, title, tags,
                   starts_at, expires_at, max_clicks, password_hash, forward_query)
SELECT $1::text, $2::text, $3::text, $4::text, $5::bigint, $6::bigint, $7::text, $8::text,
       $9::text, $10::text[], $11::timestamptz, $12::timestamptz, $13::bigint, $14::text,
       $15::boolean
 WHERE NOT EXISTS (SELECT 1 FROM blocked_domains WHERE domain = ANY ($16::text[]))
   AND ($4 <> 'g' OR NOT EXISTS (SELECT 1 FROM links WHERE fold = $1))
    ON CONFLICT DO NOTHING
RETURNING created_at;
