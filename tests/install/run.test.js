// What `make run` does once the programs are built.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { assertRedirect, DESTINATION } from '../http/expect.js';
import {
  BUILD,
  Daemon,
  freePort,
  isListening,
  onExit,
  request,
  ROOT,
  run,
  temporaryDirectory,
  UNPRIVILEGED,
  waitUntil,
} from '../support/index.js';

/** A built checkout in a private home folder, with a path too long for a socket. */
async function makeCheckout({ uid, gid }) {
  const home = temporaryDirectory('home');
  const checkout = `${home}/Alice's projects/${'deep/'.repeat(20)}terse`;
  fs.mkdirSync(`${checkout}/build`, { recursive: true });
  await run('cp', ['-r', 'scripts', 'www', 'lighttpd.conf.example', checkout], { cwd: ROOT });
  await run('cp', [`${BUILD}/terse`, `${BUILD}/terse.fcgi`, `${checkout}/build`]);
  if (uid) await run('chown', ['-R', `${uid}:${gid}`, home]);
  fs.chmodSync(home, 0o700);
  return checkout;
}

/** Starts it, calls `use` with the printed address and key, and presses Ctrl-C. */
async function whileRunning(checkout, account, use) {
  const log = `${temporaryDirectory('run')}/output`;
  const port = freePort();
  const running = new Daemon('scripts/run', ['build', port], { ...account, cwd: checkout, log });
  const output = () => fs.readFileSync(log, 'utf8');
  try {
    await waitUntil(() => running.hasEnded || output().includes('Ctrl-C'), { timeout: 120_000 });
    const printed = /running at +(\S+)\/\n +Admin key +(\S+)/.exec(output());
    assert.ok(printed, output());
    await use(printed[1], printed[2]);
  } finally {
    await running.stop('SIGINT');
  }
  assert.equal(await isListening(port), false);
  assert.equal(fs.existsSync(`${checkout}/.run/postgres/data/postmaster.pid`), false);
}

const ACCOUNTS = { 'a user': UNPRIVILEGED, ...(process.getuid() === 0 && { root: {} }) };

for (const [who, account] of Object.entries(ACCOUNTS)) {
  test(`${who} gets an address and a key, and the links outlast Ctrl-C and a move`, async () => {
    const checkout = await makeCheckout(account);
    let code;
    await whileRunning(checkout, account, async (url, key) => {
      const cluster = fs.realpathSync(`${checkout}/.run/postgres`);
      onExit(() => fs.rmSync(cluster, { recursive: true, force: true }));
      const { json: link } = await request(`${url}/v1/urls`, {
        key,
        json: { longUrl: DESTINATION },
      });
      assertRedirect(await request(link.shortUrl));
      code = link.code;
    });

    const moved = `${checkout}-moved`;
    fs.renameSync(checkout, moved);
    await whileRunning(moved, account, async (url, key) => {
      assertRedirect(await request(`${url}/${code}`));
      const stats = () => request(`${url}/v1/urls/${code}/stats`, { key });
      await waitUntil(async () => (await stats()).json.total === 2);
    });
  });
}
