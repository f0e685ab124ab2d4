DELETE FROM unsettled_blocks WHERE domain = $1 AND due_at <= $2;
