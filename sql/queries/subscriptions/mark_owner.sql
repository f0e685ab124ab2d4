UPDATE owners SET subscribed = $2 WHERE id = $1 AND subscribed <> $2;
