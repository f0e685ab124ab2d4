DELETE FROM reports WHERE owner_id = $1;
