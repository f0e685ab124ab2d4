COPY click_totals (fold, link_id, owner_id, clicks, summary) FROM STDIN (FORMAT binary);
