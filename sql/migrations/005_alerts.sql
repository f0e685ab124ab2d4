-- Alerts. These tables are a short queue and stay on a Citus coordinator. They have no foreign
-- keys, which would let a subscription's removal fail the transaction that raises an event.
-- A priority is 0 (urgent), 1 (normal) or 2 (low).

CREATE TABLE subscriptions (
    id           bigserial PRIMARY KEY,
    owner_id     bigint NOT NULL,
    channel      text NOT NULL,
    target       text NOT NULL,
    secret       text,  -- signs a webhook, opens an ntfy topic, or ends an email subscription
    events       text[] NOT NULL,
    time_zone    text NOT NULL,
    quiet_from   integer NOT NULL,  -- minutes into the day; none if the two are equal
    quiet_to     integer NOT NULL,
    stopped      text,  -- why it gets nothing
    created_at   timestamptz NOT NULL DEFAULT now(),

    paused_until timestamptz NOT NULL DEFAULT '-infinity',  -- the receiver asked us to slow down
    sender       bigint,  -- the one process that serves it, until leased_until
    leased_until timestamptz NOT NULL DEFAULT '-infinity',
    delivered_at timestamptz,
    error        text  -- of the latest attempt
);
CREATE INDEX subscriptions_of_owner ON subscriptions (owner_id);

-- Events that must be raised only once.
CREATE TABLE event_keys (
    key text COLLATE "C" PRIMARY KEY,
    at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX event_keys_by_age ON event_keys (at);

-- Links that an import has stored and not yet told of. A row outlives an interrupted import.
CREATE TABLE untold_imports (
    owner_id bigint PRIMARY KEY,
    links    bigint NOT NULL
);

-- Events for people, until those of one kind are folded into a delivery.
CREATE TABLE held_events (
    id              bigserial PRIMARY KEY,
    subscription_id bigint NOT NULL,
    kind            text NOT NULL,
    priority        integer NOT NULL,
    message_id      text NOT NULL,
    body            text NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX held_events_by_subscription ON held_events (subscription_id, kind, priority);

-- Messages that have not arrived yet.
CREATE TABLE deliveries (
    id              bigserial PRIMARY KEY,
    subscription_id bigint NOT NULL,
    kind            text NOT NULL,
    priority        integer NOT NULL,
    message_id      text NOT NULL,
    body            text NOT NULL,  -- a line of JSON for each event
    event_count     bigint NOT NULL DEFAULT 1,  -- may be more than the body lists
    created_at      timestamptz NOT NULL DEFAULT now(),
    due_at          timestamptz DEFAULT now(),  -- NULL in a dead letter
    attempts        integer NOT NULL DEFAULT 0,
    failed_at       timestamptz,
    error           text
);
CREATE INDEX deliveries_due ON deliveries (subscription_id, priority, due_at, id);
CREATE INDEX deliveries_dead ON deliveries (subscription_id, id) WHERE due_at IS NULL;

-- What people were sent lately.
CREATE TABLE sent_messages (
    subscription_id bigint NOT NULL,
    kind            text NOT NULL,
    priority        integer NOT NULL,
    at              timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX sent_messages_by_subscription ON sent_messages (subscription_id, at);

-- What each subscription may be sent at this moment: the limits for people, in one place.
CREATE VIEW open_subscriptions AS
SELECT id,
       CASE WHEN channel = 'webhook' THEN ARRAY[0, 1, 2]
            WHEN (extract(epoch FROM (now() AT TIME ZONE time_zone)::time)::bigint / 60
                  - quiet_from + 1440) % 1440 < (quiet_to - quiet_from + 1440) % 1440 THEN ARRAY[0]
            WHEN (SELECT count(*) FROM sent_messages
                   WHERE subscription_id = subscriptions.id AND priority = 2
                     AND at > now() - interval '24 hours') >= 3 THEN ARRAY[0, 1]
            ELSE ARRAY[0, 1, 2]
       END AS priorities,
       ARRAY(SELECT kind FROM sent_messages
              WHERE subscription_id = subscriptions.id
                AND at > now() - interval '60 seconds') AS resting_kinds
  FROM subscriptions
 WHERE stopped IS NULL AND paused_until <= now();

-- The kinds of held events that could go out now. While a message is being retried, more of its
-- kind pile up. The queue's statistics are often far off, so the probe asks for the index's order:
-- a plain NOT EXISTS may be planned as a scan of everyone's backlog for each row.
CREATE VIEW foldable_kinds AS
SELECT held.subscription_id, held.kind
  FROM (SELECT DISTINCT subscription_id, kind, priority FROM held_events) AS held
  JOIN open_subscriptions AS gate ON gate.id = held.subscription_id
 WHERE held.priority = ANY (gate.priorities) AND held.kind <> ALL (gate.resting_kinds)
   AND (SELECT due_at FROM deliveries
         WHERE subscription_id = gate.id AND priority = held.priority AND kind = held.kind
         ORDER BY due_at LIMIT 1) IS NULL;
