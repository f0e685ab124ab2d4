-- Hot. When each day from $1 to $2 (days since 1970) begins in the zone $3, and the day after.
-- NULL is today, and $4 days. It stops after $5 days.
WITH last AS (
    SELECT coalesce($2::integer,
                    greatest($1::integer, (now() AT TIME ZONE $3::text)::date - date '1970-01-01')) AS last
), range AS (
    SELECT coalesce($1, last - $4::integer + 1) AS first, last FROM last
), days AS (
    SELECT first, date '1970-01-01' + n AS day,
           (date '1970-01-01' + n)::timestamp AT TIME ZONE $3 AS midnight
      FROM range, generate_series(first, least(last + 1, first + $5::integer)) AS n
)
-- Where clocks go back to midnight, PostgreSQL picks the second one.
SELECT first,
       CASE WHEN ((midnight - interval '1 hour') AT TIME ZONE $3)::date = day
            THEN midnight - interval '1 hour' ELSE midnight END AS begins
  FROM days
 ORDER BY day;
