-- Purges that no host has tried for a week are for a target that is no longer configured.
DELETE FROM purges WHERE due_at < now() - interval '7 days' AND target <> ALL ($1::text[]);
