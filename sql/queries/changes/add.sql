WITH next AS (UPDATE change_counter SET number = number + 1 RETURNING number)
INSERT INTO changes (number, folds) SELECT number, $1 FROM next;
