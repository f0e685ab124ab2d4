DELETE FROM click_receipts WHERE at < now() - interval '30 days';
