-- Removes subscription $1 of owner $2. Pruning takes its messages, which could be too many for
-- a request's deadline.
WITH removed AS (
    DELETE FROM subscriptions WHERE id = $1
)
SELECT EXISTS (SELECT FROM subscriptions WHERE owner_id = $2 AND id <> $1) AS has_others;
