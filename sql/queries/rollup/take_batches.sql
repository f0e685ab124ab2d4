WITH taken AS (
    DELETE FROM click_batches
     WHERE fold BETWEEN $1 AND $2 AND (fold < $2 OR shipped_at <= $3) AND shipped_at <= $4
    RETURNING fold, link_id, clicks, tally
)
SELECT * FROM taken ORDER BY link_id, fold COLLATE "C";
