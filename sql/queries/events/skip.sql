-- Counts the event with key $1 as raised.
INSERT INTO event_keys (key) VALUES ($1) ON CONFLICT DO NOTHING;
