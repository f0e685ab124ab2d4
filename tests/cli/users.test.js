// `terse` run by root, or by a third user, beside a web server that runs as nobody.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { assertRedirect, assertStatus, DESTINATION, statsReach } from '../http/expect.js';
import { run, sleep, startSite } from '../support/index.js';

const ACCOUNTS = { root: { uid: 0, gid: 0 }, 'a third user': { uid: 1, gid: 1 } };
const skip = process.getuid() !== 0 && 'needs root, to be other users';

async function assertOnlyServersFiles(site) {
  const strays = ['-path', `${site.stateDir}*`, '!', '-uid', String(site.account.uid)];
  const args = [site.dir, '-ignore_readdir_race', ...strays];
  assert.equal((await run('find', args)).stdout, '');
}

for (const [who, account] of Object.entries(ACCOUNTS)) {
  for (const server of ['lighttpd', 'apache-cgi']) {
    test(`${who} leaves no file, and is obeyed (${server})`, { skip }, async (context) => {
      const site = await startSite({ server, unprivileged: true, start: false });
      context.after(() => site.stop());
      fs.chmodSync(site.configPath, 0o644);
      const terse = (...args) => site.terse(args, account);
      const runJobs = async () => {
        for (const job of ['cron', 'warm', 'rollup', 'expire', 'doctor']) {
          await site.terse([job], { ...account, check: false });
        }
        await assertOnlyServersFiles(site);
      };

      await terse('add', DESTINATION, '--alias', 'early');
      await runJobs();
      await site.start();
      assertRedirect(await site.visit('early'));

      const blocked = await site.create('https://spam.example/');
      const disabled = await site.create(DESTINATION, { key: await site.addKey('spammer') });
      for (const { code } of [blocked, disabled]) await assertStatus(site, code, 302);
      await terse('block', 'add', 'spam.example');
      await terse('key', 'revoke', 'spammer', '--disable-links');
      await sleep(1000);
      for (const { code } of [blocked, disabled]) await assertStatus(site, code, 410);

      await runJobs();
      assertRedirect(await site.visit('early'));
      await statsReach(site, 'early', 2);
      assert.doesNotMatch(site.log(), /denied/i);
    });
  }
}
