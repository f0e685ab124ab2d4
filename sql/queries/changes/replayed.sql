-- Hot, on a replica. $1, $2: the change and the WAL position that the primary was last seen at.
SELECT number >= $1 AND coalesce(pg_last_wal_replay_lsn() - '0/0' >= $2::bigint, true) AS is_current
  FROM change_counter;
