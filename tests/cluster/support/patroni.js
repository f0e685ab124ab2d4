// Three PostgreSQL servers under Patroni, from the example that we ship, and one etcd.
import { execFileSync, spawnSync } from 'node:child_process';
import { chownSync, existsSync, readFileSync, writeFileSync } from 'node:fs';

import {
  Daemon,
  Database,
  example,
  freePort,
  onExit,
  request,
  ROOT,
  temporaryDirectory,
  UNPRIVILEGED,
  waitUntil,
} from '../../support/index.js';
import { sendSignal } from '../../support/processes.js';

const BIN = execFileSync(`${ROOT}/scripts/postgres`, ['bindir'], { encoding: 'utf8' }).trim();
const PATIENCE = { timeout: 90_000, interval: 200 };

async function startEtcd() {
  const dir = temporaryDirectory('etcd');
  const port = freePort();
  const [clients, peers] = [port, freePort()].map((one) => `http://127.0.0.1:${one}`);
  const options = {
    'data-dir': `${dir}/data`,
    'listen-client-urls': clients,
    'advertise-client-urls': clients,
    'listen-peer-urls': peers,
    'initial-advertise-peer-urls': peers,
    'initial-cluster': `default=${peers}`,
  };
  const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  await new Daemon('etcd', args, { log: `${dir}/log` }).listening(port);
  return port;
}

class Member {
  dir = temporaryDirectory('patroni');
  port = freePort();
  apiPort = freePort();

  constructor(name, etcdPort) {
    this.name = name;
    const config = example('docs/examples/patroni.yml', {
      'name: db1': `name: ${name}`,
      '192.0.2.31:2379,192.0.2.32:2379,192.0.2.33:2379': `127.0.0.1:${etcdPort}`,
      '192.0.2.21:8008': `127.0.0.1:${this.apiPort}`,
      '192.0.2.21:5432': `127.0.0.1:${this.port}`,
      '192.0.2.0/24': '127.0.0.1/32',
      '/usr/lib/postgresql/15/bin': BIN,
      '/var/lib/postgresql': this.dir,
      '/var/run/postgresql': this.dir,
    });
    writeFileSync(`${this.dir}/patroni.yml`, config);
    if (UNPRIVILEGED.uid) chownSync(this.dir, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
    this.daemon = new Daemon('patroni', [`${this.dir}/patroni.yml`], {
      log: `${this.dir}/log`,
      env: { HOME: this.dir },
      ...UNPRIVILEGED,
    });
    this.forget = onExit(() => this.kill());
  }

  /** `role` is a path of Patroni's API: primary, replica, synchronous. */
  async is(role) {
    const reply = await request(`http://127.0.0.1:${this.apiPort}/${role}`).catch(() => null);
    return reply?.status === 200;
  }

  /** As when the machine loses power. PostgreSQL's processes are outside Patroni's group. */
  kill() {
    this.forget();
    sendSignal(-this.daemon.pid, 'SIGKILL');
    const pidFile = `${this.dir}/terse/postmaster.pid`;
    if (!existsSync(pidFile)) return; // Patroni may be restarting a standby.
    const postmaster = parseInt(readFileSync(pidFile, 'latin1'));
    sendSignal(postmaster, 'SIGSTOP');
    const { stdout } = spawnSync('pgrep', ['-P', String(postmaster)], { encoding: 'utf8' });
    for (const pid of stdout.match(/\d+/g) ?? []) sendSignal(Number(pid), 'SIGKILL');
    sendSignal(postmaster, 'SIGKILL');
  }
}

/** Gives { connection, find(role) }, once a standby is synchronous. */
export async function startPatroni() {
  const etcdPort = await startEtcd();
  const members = [];
  const find = (role) =>
    waitUntil(
      async () => {
        for (const member of members) if (await member.is(role)) return member;
      },
      { ...PATIENCE, what: `a ${role} member` },
    );

  members.push(new Member('db1', etcdPort));
  await find('primary');
  members.push(new Member('db2', etcdPort), new Member('db3', etcdPort));
  for (const standby of members.slice(1)) await waitUntil(() => standby.is('replica'), PATIENCE);
  await find('synchronous');

  const servers =
    `host=${members.map(() => '127.0.0.1')} port=${members.map(({ port }) => port)} ` +
    'target_session_attrs=read-write connect_timeout=2';
  await new Database(`${servers} user=postgres password=CHANGE-ME`).sql(`
    CREATE ROLE terse LOGIN PASSWORD 'secret';
    CREATE DATABASE terse OWNER terse`);
  return { connection: `${servers} user=terse password=secret dbname=terse`, find };
}
