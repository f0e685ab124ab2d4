DELETE FROM limit_turns WHERE ends_at < now();
