-- Hot. $1: the links, each with `domains`: its host and those above it. $2: their folds.
-- A link is left out if one of its domains is blocked or its code is taken. A generated code keeps
-- out of any fold in use, so that it takes no spelling from another link.
INSERT INTO links (fold, spelling, code, kind, id, owner_id, long_url, host, title, tags,
                   starts_at, expires_at, max_clicks, password_hash, forward_query)
SELECT fold, CASE kind WHEN 'a' THEN '' ELSE code END, code, kind, id, owner_id, long_url, host,
       title, tags, starts_at, expires_at, nullif(max_clicks, 0), password_hash, forward_query
  FROM json_to_recordset($1::json) AS new (
           fold text, code text, kind text, id bigint, owner_id bigint, long_url text, host text,
           title text, tags text[], starts_at timestamptz, expires_at timestamptz,
           max_clicks bigint, password_hash text, forward_query boolean, domains text[])
 -- OFFSET keeps it a probe of the index, even in a plan made while the blocklist was empty.
 WHERE NOT EXISTS (SELECT FROM blocked_domains WHERE domain = ANY (domains) OFFSET 0)
   AND (kind = 'a' OR fold NOT IN (SELECT fold FROM links WHERE fold = ANY ($2::text[])))
    ON CONFLICT DO NOTHING
RETURNING code, created_at;
