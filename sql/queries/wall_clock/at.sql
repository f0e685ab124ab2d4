SELECT ($1::timestamptz AT TIME ZONE $2::text) AT TIME ZONE 'UTC' AS result;
