INSERT INTO edge_history (fold, code, left_to_edge) VALUES ($1, $2, $3);
