-- $1: folds. Never prepared: a plan made while the table was empty would go on scanning it.
SELECT * FROM links WHERE fold = ANY ($1::text[]);
