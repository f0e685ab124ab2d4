SELECT EXISTS (SELECT 1 FROM links) AS has_links;
