-- Hot: the query of a cache miss.
SELECT * FROM links WHERE fold = ANY ($1::text[]) ORDER BY fold;
