-- Removes the owner $1, and any that an interrupted `terse doctor` left. No other name has a space.
DELETE FROM owners
 WHERE name = $1
    OR (name >= 'terse doctor ' AND name < 'terse doctor!' AND created_at < now() - interval '10 minutes');
