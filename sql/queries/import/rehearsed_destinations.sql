-- $1: an owner. $2: destinations.
SELECT *
  FROM rehearsed_links
 WHERE hashtext(long_url) = ANY (ARRAY(SELECT hashtext(url) FROM unnest($2::text[]) AS url))
   AND owner_id = $1;
