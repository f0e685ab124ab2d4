-- Up to $3 links whose `blocked` is not yet $2. $1: their hosts as links_by_host has them.
SELECT fold
  FROM links
 WHERE host IS NOT NULL AND reverse('.' || host) = ANY ($1::text[]) AND blocked <> $2
 LIMIT $3;
