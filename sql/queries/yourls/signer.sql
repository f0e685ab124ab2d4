-- The owner whose token gives the signature $1: the token itself, or with the timestamp $2 a
-- digest of the two in either order. Its length tells which digest it is.
SELECT owners.*
  FROM yourls_tokens
  JOIN owners ON owners.id = yourls_tokens.owner_id
 WHERE owners.key_hash IS NOT NULL
   AND CASE WHEN $2::text IS NULL THEN token = $1::text
       ELSE $1::text IN (
           SELECT CASE length($1::text)
                  WHEN 32 THEN md5(message)
                  WHEN 56 THEN encode(sha224(message), 'hex')
                  WHEN 64 THEN encode(sha256(message), 'hex')
                  WHEN 96 THEN encode(sha384(message), 'hex')
                  WHEN 128 THEN encode(sha512(message), 'hex')
                  END
             FROM unnest(ARRAY[convert_to($2::text || token, 'UTF8'),
                               convert_to(token || $2::text, 'UTF8')]) AS message)
       END;
