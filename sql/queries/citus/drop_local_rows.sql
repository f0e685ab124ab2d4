-- Distributing copies the rows, and leaves the originals on the coordinator's disk.
SELECT truncate_local_data_after_distributing_table($1::text::regclass);
