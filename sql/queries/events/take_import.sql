-- $1: an owner.
DELETE FROM untold_imports WHERE owner_id = $1 RETURNING links;
