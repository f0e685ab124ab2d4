-- $1: folds; $2: the hosts that a link of these folds must have to be meant.
UPDATE links
   SET blocked = $3
 WHERE fold = ANY ($1::text[]) AND host = ANY ($2::text[]) AND blocked <> $3
RETURNING *;
