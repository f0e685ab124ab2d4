SELECT ($1::timestamptz AT TIME ZONE 'UTC') AT TIME ZONE $2::text AS result;
