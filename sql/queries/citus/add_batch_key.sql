-- A shard moves while it is written to only if its rows have a key. One server is spared the index.
-- squawk-ignore adding-field-with-default, adding-serial-primary-key-field
ALTER TABLE click_batches ADD COLUMN batch_number bigserial, ADD PRIMARY KEY (fold, batch_number);
