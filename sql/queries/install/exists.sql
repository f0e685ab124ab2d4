SELECT to_regclass('install') IS NOT NULL AS is_installed,
       current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII') AS is_unicode;
