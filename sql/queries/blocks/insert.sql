INSERT INTO blocked_domains (domain) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING;
