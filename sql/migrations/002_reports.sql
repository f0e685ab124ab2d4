-- Links that visitors have reported and no admin has dealt with yet. A link has one row however
-- often it is reported, so a flood can neither fill the table nor bury the other reports.
CREATE TABLE reports (
    link_id     bigint PRIMARY KEY,
    code        text COLLATE "C" NOT NULL,
    owner_id    bigint NOT NULL,
    times       bigint NOT NULL DEFAULT 1,
    reasons     text[] NOT NULL,  -- the latest few, newest first
    reported_at timestamptz NOT NULL  -- last
);
