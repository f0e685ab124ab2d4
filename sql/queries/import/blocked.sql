-- Those of the domains $1 that are on the list.
SELECT domain FROM blocked_domains WHERE domain = ANY ($1::text[]);
