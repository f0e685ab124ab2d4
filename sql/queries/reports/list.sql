-- $1: the link id to start below. Newer links come first.
SELECT reports.*, owners.name AS owner_name, owners.admin AS owner_is_admin
  FROM reports
  JOIN owners ON owners.id = reports.owner_id
 WHERE link_id < $1
 ORDER BY link_id DESC
 LIMIT $2;
