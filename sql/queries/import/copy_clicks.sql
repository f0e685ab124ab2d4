COPY click_batches (fold, link_id, clicks, tally) FROM STDIN (FORMAT binary);
