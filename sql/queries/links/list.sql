-- $1: the owner. $2, $3: the cursor. $4: a LIKE pattern. $5: a tag. NULL is no filter.
-- $7, $8: the pattern in other spellings, or NULL.
-- It is planned for its values, so the filters that are not used fall away.
-- The manual's trigram indexes repeat the two searched expressions. Of an array's forms as text only
-- a tsvector's can be indexed, and it doubles quotes and backslashes.
SELECT * FROM links
 WHERE long_url IS NOT NULL
   AND ($1::bigint IS NULL OR owner_id = $1)
   AND (created_at, id) < ($2::timestamptz, $3::bigint)
   AND ($4::text IS NULL
        OR lower((code COLLATE "default") || ' ' || coalesce(title, '') || ' ' || long_url)
           LIKE ANY (ARRAY[lower($4), lower($7::text), lower($8::text)])
        OR (tags <> '{}' AND array_to_tsvector(tags)::text
                             ILIKE replace(replace($4, '''', ''''''), '\\', '\\\\')))
   AND ($5::text IS NULL OR (tags <> '{}' AND tags @> ARRAY[$5]))
 ORDER BY created_at DESC, id DESC
 LIMIT $6;
