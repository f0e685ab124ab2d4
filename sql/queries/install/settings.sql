-- For a connection with no pooler in between. $1: whether it serves the web.
-- A plan that was prepared while a table was tiny must not go on scanning it as it grows, and the
-- server should give up a query that the web process has given up.
SELECT set_config('jit', 'off', false),
       CASE WHEN $1 THEN set_config('enable_seqscan', 'off', false) END,
       CASE WHEN $1 THEN set_config('statement_timeout', '10s', false) END;
