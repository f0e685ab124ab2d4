-- Whether the fold $1 has clicks on the day $2 or before it.
SELECT EXISTS (SELECT 1 FROM click_days WHERE fold = $1 AND day <= $2)
    OR EXISTS (SELECT 1
                 FROM click_batches, string_to_array(tally, E'\n') AS lines, unnest(lines) AS line
                WHERE fold = $1 AND nullif(split_part(line, E'\t', 1), '')::bigint / 96 <= $2)
       AS has_clicks;
