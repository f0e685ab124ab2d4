SELECT domain, max(due_at) AS due_at
  FROM unsettled_blocks
 WHERE due_at <= now()
 GROUP BY domain
 LIMIT $1;
