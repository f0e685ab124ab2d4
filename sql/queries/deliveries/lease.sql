-- Hot. Leases to sender $1 the subscriptions $2 that it still holds, then those with something to
-- send, longest unserved first; $3 in all. A revoked owner's get nothing.
WITH ready AS (
    SELECT gate.id
      FROM open_subscriptions AS gate
     WHERE CASE WHEN gate.id = ANY ($2::bigint[]) THEN true
                -- One probe passes over the many that have nothing queued.
                WHEN (SELECT priority FROM deliveries WHERE subscription_id = gate.id
                       ORDER BY priority, due_at LIMIT 1) IS NULL THEN false
                ELSE (SELECT bool_or((SELECT true FROM deliveries
                                       WHERE subscription_id = gate.id AND priority = allowed
                                         AND due_at <= now() AND kind <> ALL (gate.resting_kinds)
                                       ORDER BY due_at LIMIT 1))
                        FROM unnest(gate.priorities) AS allowed)
           END
     UNION
    SELECT subscription_id FROM foldable_kinds
)
UPDATE subscriptions
   SET sender = $1, leased_until = now() + interval '5 seconds'
 WHERE id = ANY (ARRAY(
           SELECT id
             FROM subscriptions
            WHERE id = ANY (ARRAY(SELECT id FROM ready))
              AND CASE WHEN id = ANY ($2) THEN sender = $1::bigint ELSE leased_until <= now() END
              AND (SELECT key_hash IS NOT NULL FROM owners WHERE owners.id = owner_id)
            ORDER BY id = ANY ($2) DESC, leased_until
            LIMIT $3::bigint
              FOR UPDATE SKIP LOCKED))
RETURNING *;
