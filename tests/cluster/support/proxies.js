// HAProxy, PgBouncer and Varnish on loopback, each from the example that we ship.
import { readFileSync, writeFileSync } from 'node:fs';

import {
  Daemon,
  example,
  freePort,
  request,
  ROOT,
  temporaryDirectory,
  UNPRIVILEGED,
  waitUntil,
} from '../../support/index.js';

function write(path, text) {
  writeFileSync(path, text);
  return path;
}

/** In front of three sites. */
export async function startHaproxy(port, sites) {
  const dir = temporaryDirectory('haproxy');
  const config = example('docs/examples/haproxy.cfg', {
    'bind :80': `bind 127.0.0.1:${port}`,
    'maxconn 8000': 'maxconn 400',
    ...Object.fromEntries(
      sites.map((site, i) => [`192.0.2.1${i + 1}:80`, `127.0.0.1:${site.port}`]),
    ),
  });
  const args = ['-db', '-f', write(`${dir}/haproxy.cfg`, config)];
  return new Daemon('haproxy', args, { log: `${dir}/log` }).listening(port);
}

/** Gives the start of a connection string, which lacks only the database's name. */
export async function startPgbouncer(postgres) {
  const dir = temporaryDirectory('pgbouncer');
  const port = freePort();
  const config = example('docs/examples/pgbouncer.ini', {
    'host=192.0.2.20 port=5432': `host=127.0.0.1 port=${postgres.port}`,
    'listen_port = 6432': `listen_port = ${port}`,
    // Thousands of logins by SCRAM would take most of the tests' time.
    'scram-sha-256': 'plain',
    '/etc/pgbouncer/userlist.txt': write(`${dir}/users`, '"terse" "secret"\n'),
  });
  // Taking turns, a client seldom has the same server twice, which shows any reliance on a session.
  const strictness = 'server_round_robin = 1\nserver_idle_timeout = 5\n';
  const args = [write(`${dir}/pgbouncer.ini`, config + strictness)];
  await new Daemon('pgbouncer', args, { log: `${dir}/log`, ...UNPRIVILEGED }).listening(port);
  return `host=127.0.0.1 port=${port} user=terse password=secret dbname=`;
}

class Varnish {
  #logs = 0;

  constructor(port, vcl) {
    this.port = port;
    this.url = `http://127.0.0.1:${port}`;
    this.dir = temporaryDirectory('varnish');
    this.vcl = write(`${this.dir}/terse.vcl`, vcl);
  }

  async start() {
    const args = ['-F', '-j', 'none', '-T', 'none', '-n', `${this.dir}/work`, '-s', 'malloc,256m'];
    args.push('-a', `127.0.0.1:${this.port}`, '-f', this.vcl);
    this.daemon = new Daemon('varnishd', args, { log: `${this.dir}/log` });
    await this.daemon.listening(this.port);
    return this;
  }

  stop() {
    return this.daemon.stop();
  }

  /** Runs varnishncsa in our format, or else in its own. Gives a function that flushes the log. */
  async startLog({ isPlain = false } = {}) {
    // A new file each time, or an earlier log's marks would pass for this one's.
    const path = `${this.dir}/access-${++this.#logs}.log`;
    const format = isPlain ? [] : ['-f', `${ROOT}/docs/examples/varnishncsa.format`];
    const args = ['-n', `${this.dir}/work`, '-w', path, ...format];
    const daemon = new Daemon('varnishncsa', args, { log: `${this.dir}/log` });
    let flushes = 0;
    const flush = async () => {
      const mark = `/-/health?flush=${++flushes}`;
      await waitUntil(async () => {
        await request(this.url + mark);
        return readFileSync(path, 'latin1').includes(`${mark} `);
      });
      return path;
    };
    await flush();
    return { flush, stop: () => daemon.stop() };
  }
}

/** Purges may come from 127.0.0.1 alone. */
export function startVarnish(site, port = freePort()) {
  const vcl = example('docs/examples/varnish.vcl', {
    '"192.0.2.10"': '"127.0.0.1"',
    '"80"': `"${site.port}"`,
    '"192.0.2.0"/24': '"127.0.0.1"',
    '"sho.rt"': `"${new URL(site.baseUrl).host}"`,
  });
  return new Varnish(port, vcl).start();
}

/** Varnish with no back end, which gives every request the same redirect. */
export function startFixedVarnish(location) {
  const vcl = `vcl 4.1;
    backend default none;
    sub vcl_recv { return (synth(302)); }
    sub vcl_synth { set resp.http.Location = "${location}"; return (deliver); }\n`;
  return new Varnish(freePort(), vcl).start();
}
