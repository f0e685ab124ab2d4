DELETE FROM blocked_domains WHERE domain = $1;
