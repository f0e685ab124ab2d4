# One of three PostgreSQL machines that elect a primary through etcd. See docs/scaling.md.
# Each has its own name and address. In terse.conf, on one line:
#   database = "host=192.0.2.21,192.0.2.22,192.0.2.23 user=terse dbname=terse
#               target_session_attrs=read-write connect_timeout=2"
scope: terse
name: db1

etcd3:
  hosts: 192.0.2.31:2379,192.0.2.32:2379,192.0.2.33:2379

restapi:
  listen: 192.0.2.21:8008
  connect_address: 192.0.2.21:8008
  authentication: { username: patroni, password: CHANGE-ME }

bootstrap:
  initdb: [encoding: UTF8, locale: C.UTF-8, data-checksums]
  dcs:
    # A dead primary is replaced when its lease ends, so this is about the length of the gap.
    ttl: 20
    loop_wait: 2
    retry_timeout: 5
    # A commit waits for a standby, and only such a standby is promoted. With none left, writes
    # wait: an acknowledged link is never on one machine alone.
    synchronous_mode: true
    synchronous_mode_strict: true
    postgresql:
      use_pg_rewind: true

postgresql:
  listen: 192.0.2.21:5432
  connect_address: 192.0.2.21:5432
  data_dir: /var/lib/postgresql/terse
  bin_dir: /usr/lib/postgresql/15/bin
  pgpass: /var/lib/postgresql/terse.pgpass
  parameters:
    unix_socket_directories: /var/run/postgresql
  authentication:
    superuser: { username: postgres, password: CHANGE-ME }
    replication: { username: replicator, password: CHANGE-ME }
  pg_hba:
    - host all all 192.0.2.0/24 scram-sha-256
    - host replication replicator 192.0.2.0/24 scram-sha-256

# Where the machine has a watchdog, use it: it stops a primary whose Patroni has hung.
watchdog:
  mode: 'off'
