-- Hot. The changes after $1, as far as about 500 folds.
SELECT number, token, folds
  FROM (SELECT *, sum(cardinality(folds)) OVER (ORDER BY number) - cardinality(folds) AS before
          FROM (SELECT * FROM changes WHERE number > $1 ORDER BY number LIMIT 200) AS next) AS sized
 WHERE before < 500
 ORDER BY number;
