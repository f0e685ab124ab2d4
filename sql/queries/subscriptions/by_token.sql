-- Hashes are compared, so that the time taken says nothing of the token.
SELECT *
  FROM subscriptions
 WHERE channel = 'email' AND sha256(convert_to(secret, 'UTF8')) = sha256(convert_to($1, 'UTF8'));
