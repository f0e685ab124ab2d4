-- Hot.
SELECT * FROM links WHERE fold = $1;
