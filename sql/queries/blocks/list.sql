SELECT domain FROM blocked_domains WHERE domain > $1 ORDER BY domain LIMIT $2;
