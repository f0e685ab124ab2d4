-- Up to $3 of the hosts that links point to, in the range $1 to $2 of the index links_by_host.
SELECT min(host) AS host, bool_or(blocked) AS some_blocked, NOT bool_and(blocked) AS some_open
  FROM links
 WHERE host IS NOT NULL
   AND reverse('.' || host) >= reverse($1)
   AND reverse('.' || host) < reverse($2)
 GROUP BY reverse('.' || host)
 ORDER BY reverse('.' || host)
 LIMIT $3;
