-- $1, $2: folds and ids. The "+ 0" keeps the index from trying every id under every fold.
DELETE FROM click_batches WHERE fold = ANY ($1::text[]) AND link_id + 0 = ANY ($2::bigint[]);
