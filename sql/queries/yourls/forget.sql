DELETE FROM yourls_tokens WHERE owner_id = $1;
