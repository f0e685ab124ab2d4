INSERT INTO cron_runs (finished_at) VALUES (now())
    ON CONFLICT (only_row) DO UPDATE SET finished_at = excluded.finished_at;
