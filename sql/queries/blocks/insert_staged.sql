-- Under LOCK_BLOCKLIST nothing can conflict, and a plain insert in order is the fastest there is.
INSERT INTO blocked_domains (domain)
SELECT DISTINCT domain
  FROM staged_domains AS staged
 WHERE NOT EXISTS (SELECT FROM blocked_domains AS known WHERE known.domain = staged.domain)
 ORDER BY domain;
