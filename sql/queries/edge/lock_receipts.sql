-- Two runs on the same log take turns; runs on different logs do not wait for each other.
SELECT pg_advisory_xact_lock(hashtext('log_receipts'), hashtext($1));
