-- The table outgrows its statistics during an import. A scan for each batch would be quadratic.
SET LOCAL enable_seqscan = off;
SET LOCAL jit = off;
SET LOCAL statement_timeout = 0;
