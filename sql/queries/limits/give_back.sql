DELETE FROM limit_turns WHERE key = $1 AND number = $2;
