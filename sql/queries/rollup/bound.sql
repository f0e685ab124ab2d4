-- The last of the next $2 batches from the fold $1 on, among those shipped by $3.
SELECT fold, shipped_at
  FROM (SELECT fold, shipped_at FROM click_batches
         WHERE fold >= $1 AND shipped_at <= $3
         ORDER BY fold, shipped_at
         LIMIT $2) AS next
 ORDER BY fold DESC, shipped_at DESC
 LIMIT 1;
