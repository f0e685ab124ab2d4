-- Keeps a day of changes and the one before, at which an up-to-date host may still stand.
DELETE FROM changes
 WHERE number < (SELECT max(number) FROM changes WHERE at < now() - interval '1 day');
