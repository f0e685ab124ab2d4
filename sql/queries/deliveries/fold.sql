-- Makes one message of each kind of event that subscription $1 may be sent now. It lists the
-- first 200 and counts all.
WITH taken AS (
    DELETE FROM held_events
     WHERE subscription_id = $1
       AND kind = ANY (ARRAY(SELECT kind FROM foldable_kinds WHERE subscription_id = $1))
    RETURNING *
), numbered AS (
    SELECT *, row_number() OVER (PARTITION BY kind ORDER BY id) AS place FROM taken
)
INSERT INTO deliveries (subscription_id, kind, priority, message_id, body, event_count)
SELECT subscription_id, kind, priority, min(message_id) FILTER (WHERE place = 1),
       string_agg(body, E'\n' ORDER BY id) FILTER (WHERE place <= 200), count(*)
  FROM numbered
 GROUP BY subscription_id, kind, priority
 ORDER BY min(id);
