SELECT clock_timestamp() AS now,
       split_part(current_setting('server_version'), ' ', 1) AS version,
       current_setting('transaction_read_only')::boolean AS read_only;
