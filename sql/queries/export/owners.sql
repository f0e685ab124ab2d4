-- Each owner: a row for each day of its own sums, rolled up or not, and else one.
SELECT owners.*, encode(key_hash, 'hex') AS key_hex, token AS yourls_token, days.day, days.tally
  FROM owners
  LEFT JOIN yourls_tokens ON yourls_tokens.owner_id = owners.id
  LEFT JOIN (SELECT link_id, day, string_agg(tally, '') AS tally
               FROM (SELECT link_id, day, detail AS tally FROM click_days WHERE fold LIKE 'OWNER %'
                     UNION ALL
                     SELECT link_id, split_part(line, E'\t', 1)::bigint / 96, line || E'\n'
                       FROM click_batches, unnest(string_to_array(tally, E'\n')) AS line
                      WHERE fold LIKE 'OWNER %' AND line <> '') AS parts
              GROUP BY 1, 2) AS days
         ON days.link_id = -owners.id
 ORDER BY name, days.day;
