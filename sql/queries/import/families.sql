-- $1: folds.
SELECT * FROM links WHERE fold = ANY ($1::text[]);
