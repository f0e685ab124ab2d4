-- Hot. Up to $3 messages that subscription $1 may be sent now, other than $2. A limit that the
-- planner cannot see makes it walk the index, even before a sudden backlog has been analysed.
SELECT due.*
  FROM open_subscriptions AS gate,
       unnest(gate.priorities) AS allowed,
       LATERAL (SELECT *
                  FROM deliveries
                 WHERE subscription_id = gate.id AND priority = allowed AND due_at <= now()
                   AND kind <> ALL (gate.resting_kinds) AND id <> ALL ($2::bigint[])
                 ORDER BY due_at, id
                 LIMIT (SELECT $3::bigint)) AS due
 WHERE gate.id = $1
 ORDER BY due.priority, due.due_at, due.id
 LIMIT $3;
