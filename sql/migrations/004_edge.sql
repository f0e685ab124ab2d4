-- A CDN in front: what it has yet to forget, and which of its logs are counted.

CREATE TABLE purges (
    id         bigserial PRIMARY KEY,
    target     text COLLATE "C" NOT NULL,  -- an entry of edge_purge, or 'cloudflare'
    url        text NOT NULL,
    due_at     timestamptz NOT NULL DEFAULT now(),
    failures   integer NOT NULL DEFAULT 0,
    -- From then on no host gives the old answer. Set by the first sender, so after the commit.
    settled_at timestamptz
);
CREATE INDEX purges_due ON purges (target, due_at);

-- Stretches of logs that are counted; see store/log_receipts.h.
CREATE TABLE log_receipts (
    id     bigserial PRIMARY KEY,
    head   bytea NOT NULL,  -- the digest up to the stretch's first line
    length integer NOT NULL,
    tail   bytea NOT NULL,  -- up to its last
    ladder bytea NOT NULL   -- up to its lines 1, 2, 4, 8...
);
CREATE INDEX log_receipts_by_head ON log_receipts (head);

-- Who counted a code's redirects before its click limit was set or lifted, or it was released.
CREATE TABLE edge_history (
    fold    text COLLATE "C" NOT NULL,
    code    text COLLATE "C" NOT NULL,
    until   timestamptz NOT NULL DEFAULT clock_timestamp(),
    counter text NOT NULL  -- e: the edge, o: the origin, n: nobody
);
CREATE INDEX edge_history_by_fold ON edge_history (fold);
