-- $1: the receipt that this one extends, or NULL.
WITH extended AS (DELETE FROM log_receipts WHERE id = $1)
INSERT INTO log_receipts (head, length, tail, ladder) VALUES ($2, $3, $4, $5);
