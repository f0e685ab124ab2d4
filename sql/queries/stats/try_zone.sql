-- Hot. Fails with 22023 if the zone is not known.
SELECT now() AT TIME ZONE $1::text;
