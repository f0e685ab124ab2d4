-- $1: sent after their change had settled, and so done. $2: sent before, and due again then.
-- $3: not sent; their pause doubles from a second to about a minute.
WITH done AS (
    DELETE FROM purges WHERE id = ANY ($1::bigint[])
), early AS (
    UPDATE purges SET due_at = settled_at, failures = 0 WHERE id = ANY ($2::bigint[])
)
UPDATE purges
   SET failures = failures + 1, due_at = now() + interval '1 second' * (1 << least(failures, 6))
 WHERE id = ANY ($3::bigint[]);
