COPY click_days (fold, link_id, day, summary, quarters, detail) FROM STDIN (FORMAT binary);
