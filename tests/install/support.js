// What the install tests share: setting up an installed terse, and serving it as setup says.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { assertRedirect, DESTINATION } from '../http/expect.js';
import { Daemon, freePort, newDatabase, request, ROOT, run } from '../support/index.js';

/** The make that runs the tests must not pass on its jobs and variables. */
export function make(args, cwd = ROOT) {
  return run('make', ['-s', ...args], { cwd, env: { MAKEFLAGS: '', MAKELEVEL: '' } });
}

export async function filesIn(dir) {
  const { stdout } = await run('find', [dir, '-type', 'f', '-printf', '%P\n']);
  return stdout.split('\n').filter(Boolean).sort();
}

/** The parts of what `terse setup` printed. */
export function readSetup(text) {
  const files = text.matchAll(/^Save as [^\n]*\n\n-+\n(.*?)^-+$/gms);
  return {
    text,
    key: /admin key.*\n\n +(\S+)/.exec(text)?.[1],
    crontab: /^ +\* \* \* \* \* (.*)/m.exec(text)[1],
    doctor: /^ +(.* doctor.*)/m.exec(text)[1],
    files: [...files].map(([, content]) => content),
  };
}

/** Runs `terse setup` for a new database and a free port, with its files in `dir`. */
export async function setUp(terse, dir, args, options) {
  const port = freePort();
  const url = `http://127.0.0.1:${port}/go`;
  const { connection } = await newDatabase();
  const flags = ['--database', connection, '--base-url', url, '--state-dir', `${dir}/state`];
  const config = `${dir}/config/terse.conf`;
  const { stdout } = await run(terse, ['setup', '--config', config, ...flags, ...args], options);
  return { ...readSetup(stdout), dir, port, url, config, connection };
}

/** Starts lighttpd on the printed configuration, kept to loopback and to the install's folder. */
export function startLighttpd({ files: [printed], dir, port }) {
  let config = printed
    .replace('0.0.0.0', '127.0.0.1')
    .replace(/\/run\/lighttpd|\/var\/www\/html/g, dir);
  config = config.replace(/^server\.(user|group)name = "www-data"/gm, '');
  fs.writeFileSync(`${dir}/lighttpd.conf`, config);
  const args = ['-D', '-f', `${dir}/lighttpd.conf`];
  return new Daemon('lighttpd', args, { log: `${dir}/error.log` }).listening(port);
}

/** Creates a link and follows it; then the printed cron job and the doctor must be content. */
export async function assertWorks({ url, key, crontab, doctor }, account = {}) {
  const created = await request(`${url}/v1/urls`, { key, json: { longUrl: DESTINATION } });
  assert.equal(created.status, 201, created.text);
  assertRedirect(await request(created.json.shortUrl));
  assert.match((await request(`${url}/`)).text, /<html/);

  await run('sh', ['-c', crontab], account);
  const command = doctor.replace(/^sudo -u \S+ /, '');
  const { stdout } = await run('sh', ['-c', command], { ...account, check: false });
  assert.match(stdout, /^(ok .*\n)+$/);
}
