INSERT INTO edge_history (fold, code, counter) VALUES ($1, $2, $3);
