SELECT create_distributed_table($1::text::regclass, 'fold',
           colocate_with => CASE $1::text WHEN 'links' THEN 'none' ELSE 'links' END);
