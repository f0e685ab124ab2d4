-- About $2 links after the fold $1, ending with a whole fold.
SELECT * FROM links
 WHERE fold > $1
   AND fold <= (SELECT max(fold)
                  FROM (SELECT fold FROM links WHERE fold > $1 ORDER BY fold LIMIT $2) AS next)
 ORDER BY fold;
