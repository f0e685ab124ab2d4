SELECT domain FROM blocked_domains ORDER BY domain;
