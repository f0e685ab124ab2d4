-- A release ends every period before it too: they were another link's.
SELECT code, until,
       CASE WHEN bool_or(counter = 'n') OVER (PARTITION BY code ORDER BY until DESC) THEN 'n'
            ELSE counter END AS counter
  FROM edge_history
 WHERE fold = ANY ($1::text[])
 ORDER BY code, until;
