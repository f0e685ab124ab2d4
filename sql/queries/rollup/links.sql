SELECT links.*, owners.subscribed
  FROM links JOIN owners ON owners.id = links.owner_id
 WHERE fold = ANY ($1::text[]) AND long_url IS NOT NULL;
