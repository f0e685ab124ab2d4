-- Every table that grows with links or clicks is keyed by `fold` first: the code in lower case,
-- without final punctuation. All spellings of a code and its statistics so lie on one shard.

CREATE TABLE install (
    only_row       boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    schema_version integer NOT NULL,
    code_key       bytea NOT NULL,
    secret         bytea NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now()
);

-- Where links' ids last leapt to, and when. queries/ids/ explain it.
CREATE TABLE id_leap (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id           bigint NOT NULL,
    at           timestamptz NOT NULL DEFAULT now(),
    -- A restore from copied files shows in the first, and one from a dump in the second, which
    -- then differs from the row's xmin.
    server_start timestamptz NOT NULL DEFAULT pg_postmaster_start_time(),
    written_by   bigint NOT NULL DEFAULT (txid_current() & 4294967295)
);
INSERT INTO id_leap (id) VALUES (0);

CREATE VIEW id_floor AS
SELECT (extract(epoch FROM now() - created_at) * 1000)::bigint AS by_clock,
       id + (extract(epoch FROM now() - at) * 500)::bigint AS by_leap,
       server_start <> pg_postmaster_start_time() OR
           written_by <> id_leap.xmin::text::bigint AS may_be_restored
  FROM install, id_leap;

CREATE TABLE cron_runs (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    finished_at timestamptz NOT NULL
);

CREATE TABLE owners (
    id         bigserial PRIMARY KEY,
    name       text COLLATE "C" NOT NULL UNIQUE,
    key_hash   bytea UNIQUE,  -- NULL once revoked
    admin      boolean NOT NULL DEFAULT false,
    self_made  boolean NOT NULL DEFAULT false,
    subscribed boolean NOT NULL DEFAULT false,  -- to any alert; spares other owners' links the events
    created_at timestamptz NOT NULL DEFAULT now()
);

-- A row without long_url is a tombstone: it keeps its code from being issued again.
CREATE TABLE links (
    fold            text COLLATE "C" NOT NULL,
    -- The code as spelled, but '' for an alias, which so conflicts with itself in any case.
    spelling        text COLLATE "C" NOT NULL,
    code            text COLLATE "C" NOT NULL,
    kind            text NOT NULL,  -- g: generated, a: alias, i: imported
    id              bigserial,
    owner_id        bigint NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    long_url        text,
    host            text COLLATE "C",  -- at most its last 254 bytes
    title           text,
    tags            text[] NOT NULL DEFAULT '{}',
    starts_at       timestamptz,
    expires_at      timestamptz,
    max_clicks      bigint,
    used_clicks     bigint NOT NULL DEFAULT 0,
    used_up_at      timestamptz,
    password_hash   text,
    imported_clicks bigint NOT NULL DEFAULT 0,
    forward_query   boolean NOT NULL DEFAULT false,
    blocked         boolean NOT NULL DEFAULT false,
    disabled        boolean NOT NULL DEFAULT false,
    PRIMARY KEY (fold, spelling)
);
CREATE INDEX links_newest ON links (created_at, id) WHERE long_url IS NOT NULL;
CREATE INDEX links_of_owner ON links (owner_id, created_at, id) WHERE long_url IS NOT NULL;
-- Backwards, a domain and its subdomains are one range.
CREATE INDEX links_by_host ON links (reverse('.' || host)) WHERE host IS NOT NULL;
CREATE INDEX links_by_tag ON links USING gin (tags) WHERE tags <> '{}';
CREATE INDEX links_ending ON links (least(expires_at, used_up_at))
    WHERE least(expires_at, used_up_at) IS NOT NULL;

CREATE TABLE blocked_domains (
    domain text COLLATE "C" PRIMARY KEY
);

-- Domains, newly blocked or unblocked, whose links cron has still to check. '' is every domain.
CREATE TABLE unsettled_blocks (
    domain text COLLATE "C" NOT NULL,
    due_at timestamptz NOT NULL
);

-- Sequence numbers do not commit in order, so changes are numbered from this row. The token is
-- random: a restored database that reaches the same number again does not look the same.
CREATE TABLE change_counter (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    number   bigint NOT NULL
);
CREATE TABLE changes (
    number bigint PRIMARY KEY,
    token  bigint NOT NULL DEFAULT (random() * 9e18)::bigint,
    folds  text[] NOT NULL,  -- empty after an import
    at     timestamptz NOT NULL DEFAULT now()
);
INSERT INTO change_counter (number) VALUES (1);
INSERT INTO changes (number, folds) VALUES (1, '{}');

CREATE TABLE limit_turns (
    key     bytea NOT NULL,  -- a keyed hash of the limit and its subject
    number  bigint NOT NULL,
    ends_at timestamptz NOT NULL,
    PRIMARY KEY (key, number)
);

CREATE TABLE idempotency_keys (
    key      bytea NOT NULL,  -- a keyed hash of the sender and its Idempotency-Key
    position integer NOT NULL,  -- in a batch
    code     text COLLATE "C",
    at       timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (key, position)
);

-- Statistics. Tallies are text, described in core/tally.h. An owner's sums are kept like a
-- link's, under the fold 'OWNER <id>' and the link_id -<id>.

-- The spool segments that are counted, so that shipping one again counts nothing.
CREATE TABLE click_receipts (
    segment text COLLATE "C" PRIMARY KEY,
    at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX click_receipts_by_age ON click_receipts (at);

-- Shipped, and not yet rolled up.
CREATE TABLE click_batches (
    fold       text COLLATE "C" NOT NULL,
    link_id    bigint NOT NULL,
    clicks     bigint NOT NULL,
    shipped_at timestamptz NOT NULL DEFAULT now(),
    tally      text NOT NULL
);
CREATE INDEX click_batches_by_fold ON click_batches (fold, shipped_at);

CREATE TABLE click_days (
    fold     text COLLATE "C" NOT NULL,
    link_id  bigint NOT NULL,
    day      bigint NOT NULL,  -- since 1970, in UTC
    summary  text NOT NULL,    -- the whole day
    quarters text,             -- people by quarter; NULL where detail is short enough to serve
    detail   text NOT NULL,    -- everything by quarter, for a range that cuts the day
    PRIMARY KEY (fold, link_id, day)
);

CREATE TABLE click_totals (
    fold     text COLLATE "C" NOT NULL,
    link_id  bigint NOT NULL,
    owner_id bigint NOT NULL,  -- 0 in an owner's own sums
    clicks   bigint NOT NULL,  -- by people, without links.imported_clicks
    summary  text NOT NULL,
    PRIMARY KEY (fold, link_id)
);
CREATE INDEX click_totals_top ON click_totals (owner_id, clicks);
