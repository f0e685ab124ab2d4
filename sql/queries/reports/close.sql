DELETE FROM reports WHERE link_id = $1;
