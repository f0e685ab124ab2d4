COPY staged_domains (domain) FROM STDIN (FORMAT binary);
