-- Hot.
SELECT * FROM links WHERE fold = $1 ORDER BY spelling FOR UPDATE;
