// Citus on the tests' own clusters, which reach each other through their Unix sockets.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';

import { Database, example, ROOT, run, startPostgres } from '../../support/index.js';
import { NEW_DATABASE } from './suite.js';

const bindir = execFileSync(`${ROOT}/scripts/postgres`, ['bindir'], { encoding: 'utf8' }).trim();
const sharedir = execFileSync(`${bindir}/pg_config`, ['--sharedir'], { encoding: 'utf8' }).trim();

/** The reason to skip, or false. */
export const WITHOUT_CITUS =
  !existsSync(`${sharedir}/extension/citus.control`) &&
  `the Citus extension is not installed in ${sharedir}`;

export async function startNode() {
  const node = await startPostgres();
  const config = example('docs/examples/citus.conf', { 'shard_count = 32': 'shard_count = 6' });
  appendFileSync(
    `${node.dir}/data/postgresql.conf`,
    `${config}
     citus.local_hostname = '${node.dir}'
     citus.node_conninfo = 'sslmode=prefer'
     # Each node has the roles already. Databases that are set up at once would collide on them.
     citus.enable_create_role_propagation = off
     citus.enable_alter_role_propagation = off
     citus.enable_alter_role_set_propagation = off
     # Every test has a database, and Citus runs a process for each.
     max_worker_processes = 200
     max_connections = 600\n`,
  );
  await node.restart();
  return node;
}

/** A coordinator and two workers. */
export async function startCitus() {
  const [coordinator, ...workers] = await Promise.all([startNode(), startNode(), startNode()]);
  const command = [NEW_DATABASE, 'citus', coordinator.dir, ...workers.map(({ dir }) => dir)];

  async function newDatabase() {
    const connection = (await run(command[0], command.slice(1))).stdout.trim();
    return new Database(connection, { name: /dbname=(\w+)/.exec(connection)[1] });
  }
  return { coordinator, workers, command: command.join(' '), newDatabase };
}
