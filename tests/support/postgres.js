// Throwaway PostgreSQL clusters and databases, made by scripts/postgres.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';

import { onExit, temporaryDirectory } from './cleanup.js';
import { ROOT } from './paths.js';
import { freePort, run } from './processes.js';

const SCRIPT = `${ROOT}/scripts/postgres`;
const BIN = execFileSync(SCRIPT, ['bindir'], { encoding: 'utf8' }).trim();

export class Database {
  /** `connection` is a libpq connection string. */
  constructor(connection, { name, postgres } = {}) {
    Object.assign(this, { connection, name, postgres });
  }

  /** Runs statements as terse's own role and gives psql's bare output. */
  async sql(statements) {
    const args = ['-XqAt', '-v', 'ON_ERROR_STOP=1', '-d', this.connection];
    return (await run(`${BIN}/psql`, args, { input: statements })).stdout.trim();
  }

  /** The rows of one SELECT, as objects. */
  async rows(query) {
    // Citus forgets the columns' names if it may aggregate on its workers.
    const all = `WITH q AS MATERIALIZED (${query}) SELECT coalesce(json_agg(q), '[]') FROM q`;
    return JSON.parse(await this.sql(all));
  }
}

class Postgres {
  bin = BIN;

  constructor(dir, settings = {}) {
    this.dir = dir;
    this.settings = settings;
    this.port = Number(/^port = (\d+)/m.exec(readFileSync(`${dir}/data/postgresql.conf`))[1]);
  }

  async #script(action, args = [], options = {}) {
    return (await run(SCRIPT, [action, this.dir, ...args], options)).stdout.trim();
  }

  start() {
    const options = Object.entries(this.settings).map(([name, value]) => `-c ${name}=${value}`);
    return this.#script('start', options);
  }

  stop() {
    return this.#script('stop');
  }

  crash() {
    return this.#script('crash');
  }

  freeze() {
    return this.#script('freeze');
  }

  thaw() {
    return this.#script('thaw');
  }

  async restart() {
    await this.stop();
    await this.start();
  }

  log() {
    return readFileSync(`${this.dir}/log`, 'utf8');
  }

  /** Runs statements as the superuser. */
  sql(statements, database = 'postgres') {
    return this.#script('psql', ['-d', database], { input: statements });
  }

  async createDatabase(name = `terse_${randomBytes(6).toString('hex')}`) {
    return new Database(await this.#script('database', [name]), { name, postgres: this });
  }
}

/** A cluster of the caller's own, to stop or freeze. `settings` are postgresql.conf's. */
export async function startPostgres({ fsync = false, settings = {} } = {}) {
  const dir = temporaryDirectory('postgres');
  await run(SCRIPT, ['create', dir, String(freePort())]);
  onExit(() => execFileSync(SCRIPT, ['crash', dir]));
  const postgres = new Postgres(dir, { fsync: fsync ? 'on' : 'off', ...settings });
  await postgres.start();
  return postgres;
}

let shared;

/** The cluster of the whole test run, or one for this process when there is none. */
export function sharedPostgres() {
  const dir = process.env.TERSE_TEST_CLUSTER;
  shared ??= dir ? Promise.resolve(new Postgres(dir)) : startPostgres();
  return shared;
}

/** An empty database: from the command in TERSE_TEST_NEW_DATABASE, or in the shared cluster. */
export async function newDatabase() {
  const command = process.env.TERSE_TEST_NEW_DATABASE;
  if (command) return new Database((await run('sh', ['-c', command])).stdout.trim());
  return (await sharedPostgres()).createDatabase();
}
