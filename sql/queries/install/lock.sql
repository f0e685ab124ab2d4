-- $1: an enum db_lock. The table's oid keeps apart installs that share a database.
SELECT pg_advisory_xact_lock('install'::regclass::oid::integer, $1::integer);
