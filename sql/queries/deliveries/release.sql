-- Hot. Ends the lease of sender $1 on subscription $2.
UPDATE subscriptions SET sender = NULL, leased_until = now() WHERE id = $2 AND sender = $1;
