SELECT fold, code, id, owner_id, max_clicks FROM links WHERE fold = ANY ($1::text[]) ORDER BY code;
