SELECT code, until, left_to_edge FROM edge_history WHERE fold = ANY ($1::text[]) ORDER BY code, until;
