SELECT name FROM owners WHERE admin AND key_hash IS NOT NULL LIMIT 1;
