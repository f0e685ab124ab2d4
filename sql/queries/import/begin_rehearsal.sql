-- What a dry run would have stored so far.
CREATE TEMPORARY TABLE rehearsed_links (LIKE links) ON COMMIT DROP;
CREATE INDEX ON rehearsed_links (fold) WHERE fold <> '';
CREATE INDEX ON rehearsed_links (hashtext(long_url));
