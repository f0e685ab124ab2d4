SELECT owners.*, yourls_tokens.token IS NOT NULL AS has_token
  FROM owners
  LEFT JOIN yourls_tokens ON yourls_tokens.owner_id = owners.id
 ORDER BY owners.self_made, owners.name;
