-- Each URL in $2 for each target in $1.
INSERT INTO purges (target, url)
SELECT target, url FROM unnest($1::text[]) AS target, unnest($2::text[]) AS url;
