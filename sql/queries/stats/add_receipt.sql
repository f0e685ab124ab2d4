INSERT INTO click_receipts (segment) VALUES ($1) ON CONFLICT DO NOTHING;
