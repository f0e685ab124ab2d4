-- $1: an owner. $2: how many more links an import has stored for them.
INSERT INTO untold_imports (owner_id, links) VALUES ($1, $2)
    ON CONFLICT (owner_id) DO UPDATE SET links = untold_imports.links + excluded.links;
