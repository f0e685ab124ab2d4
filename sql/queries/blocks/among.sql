-- Which of the domains in $1 are blocked, in strcmp's order.
SELECT domain FROM blocked_domains WHERE domain = ANY ($1::text[]) ORDER BY domain;
