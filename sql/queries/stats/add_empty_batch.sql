INSERT INTO click_batches (fold, link_id, clicks, tally) VALUES ($1, $2, 0, '');
