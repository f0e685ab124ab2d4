-- $1: folds.
SELECT * FROM rehearsed_links WHERE fold = ANY ($1::text[]) AND fold <> '';
