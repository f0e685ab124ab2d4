-- Hot. Leases to sender $1 the subscriptions $2 that it still holds, then those with something to
-- send, longest unserved first; $3 in all. A revoked owner's get nothing.
WITH chosen AS MATERIALIZED (
    SELECT subscriptions.id
      FROM subscriptions
      JOIN open_subscriptions AS gate USING (id)
     WHERE CASE WHEN id = ANY ($2::bigint[]) THEN sender = $1::bigint
                WHEN leased_until > now() THEN false
                ELSE EXISTS (SELECT FROM unnest(gate.priorities) AS allowed,
                                    LATERAL (SELECT FROM deliveries
                                              WHERE subscription_id = gate.id AND priority = allowed
                                                AND due_at <= now()
                                                AND kind <> ALL (gate.resting_kinds)
                                              ORDER BY due_at LIMIT 1) AS due)
                     OR channel <> 'webhook'
                        AND (SELECT true FROM foldable_events
                              WHERE subscription_id = gate.id LIMIT 1)
           END
       AND (SELECT key_hash IS NOT NULL FROM owners WHERE owners.id = owner_id)
     ORDER BY id = ANY ($2) DESC, leased_until
     LIMIT $3::bigint
)
UPDATE subscriptions
   SET sender = $1, leased_until = now() + interval '5 seconds'
 WHERE id IN (SELECT id FROM subscriptions
               WHERE id IN (SELECT id FROM chosen) AND (sender = $1 OR leased_until <= now())
               ORDER BY id FOR UPDATE)
RETURNING *;
