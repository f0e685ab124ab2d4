-- $1: an enum db_lock. The schema's name keeps apart installs that share a database.
SELECT pg_advisory_xact_lock(hashtext('terse ' || current_schema()), $1::integer);
