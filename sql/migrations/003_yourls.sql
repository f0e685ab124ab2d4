-- Tokens adopted from YOURLS. A timed signature is a digest of the token itself, so it cannot be
-- kept as a hash; in return it opens /yourls-api.php and nothing else.
CREATE TABLE yourls_tokens (
    owner_id bigint PRIMARY KEY,
    token    text COLLATE "C" NOT NULL UNIQUE
);

-- Finds an owner's link to a URL. A URL can be longer than an index entry, hence its hash.
-- squawk-ignore require-concurrent-index-creation
CREATE INDEX links_by_destination ON links (hashtext(long_url), owner_id)
    WHERE long_url IS NOT NULL;
