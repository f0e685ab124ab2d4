-- A burst outruns the clock, so wherever a backup may have been restored, ids leap to a billion
-- above it. Nothing tells copied files from a restart, so every start counts. That wastes few
-- codes: the floor then rises at half the clock's pace, and the clock catches up.
--
-- Two starts from one backup, moments apart, would land together. A last term of up to ten million
-- parts them, rising faster than links can be made.
UPDATE id_leap
   SET id = greatest(by_clock + 1000000000, by_leap,
                     -- Capped, or leaps that are rolled back would add up in the sequence.
                     least(nextval('links_id_seq'), by_clock + 1100000000))
            + (extract(epoch FROM now()) * 100000)::bigint % 10000000,
       at = DEFAULT, server_start = DEFAULT, written_by = DEFAULT
  FROM id_floor
 WHERE may_be_restored;
