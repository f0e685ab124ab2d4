-- Ends a run of lost races: until the batch is in, links can be read but not written.
LOCK TABLE links IN SHARE ROW EXCLUSIVE MODE;
