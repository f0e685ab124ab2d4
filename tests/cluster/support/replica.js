// A streaming replica of one of the tests' clusters.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';

import { run, startPostgres, waitUntil } from '../../support/index.js';

export async function startReplica(primary, settings) {
  const replica = await startPostgres({ settings });
  const data = `${replica.dir}/data`;
  const ownConfig = readFileSync(`${data}/postgresql.conf`);
  await replica.stop();
  rmSync(data, { recursive: true });
  const source = ['-h', primary.dir, '-p', String(primary.port), '-U', 'postgres'];
  await run(`${primary.bin}/pg_basebackup`, [...source, '-D', data, '-RN', '-c', 'fast']);
  writeFileSync(`${data}/postgresql.conf`, ownConfig);
  await run('chown', ['-R', '--reference', replica.dir, data]);
  await replica.start();

  replica.catchUp = async () => {
    const position = await primary.sql('SELECT pg_current_wal_lsn()');
    const query = `SELECT pg_last_wal_replay_lsn() >= '${position}'`;
    await waitUntil(async () => (await replica.sql(query)) === 't');
  };
  replica.pause = async () => {
    await replica.sql('SELECT pg_wal_replay_pause()');
    const query = 'SELECT pg_get_wal_replay_pause_state()';
    await waitUntil(async () => (await replica.sql(query)) === 'paused');
  };
  replica.resume = () => replica.sql('SELECT pg_wal_replay_resume()');
  return replica;
}
