-- $1: an owner. $2: a URL. A statement of its own, so that the next sees what the last holder made.
SELECT pg_advisory_xact_lock(hashtext('owner ' || $1::text), hashtext($2::text));
