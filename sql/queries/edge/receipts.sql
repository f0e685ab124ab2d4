SELECT id, length, tail, ladder FROM log_receipts WHERE head = $1;
