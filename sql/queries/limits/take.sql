-- Hot. $1: the key. $2: the most turns. $3: the window in seconds.
-- $4: whether this is a transaction of its own. A turn is then not worth a flush to disk, for which
-- every rival would have to wait.
-- Gives the new turn's number, or the seconds to wait, or neither if a rival came first.
WITH next AS (
    SELECT coalesce(max(number), 0) + 1 AS number FROM limit_turns WHERE key = $1
), blocker AS (
    SELECT ends_at FROM limit_turns
     WHERE key = $1 AND number = (SELECT number FROM next) - $2::bigint
       AND ends_at > statement_timestamp()
), taken AS (
    INSERT INTO limit_turns (key, number, ends_at)
    SELECT $1, number, statement_timestamp() + $3::integer * interval '1 second' FROM next
     WHERE NOT EXISTS (SELECT FROM blocker)
        ON CONFLICT DO NOTHING
    RETURNING number
)
SELECT (SELECT number FROM taken) AS number,
       (SELECT ceil(extract(epoch FROM ends_at - statement_timestamp()))::bigint FROM blocker) AS wait,
       CASE WHEN $4::boolean THEN set_config('synchronous_commit', 'off', true) END;
