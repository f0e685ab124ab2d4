SELECT finished_at FROM cron_runs;
