// Backup, restore and upgrade, as docs/backup.md has them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { assertRedirect, assertStatus, DESTINATION, statsReach } from '../http/expect.js';
import {
  inParallel,
  newDatabase,
  ROOT,
  run,
  sharedPostgres,
  startSite,
  waitUntil,
} from '../support/index.js';

/** Runs the block of shell commands that follows a heading of the page. */
async function followManual(site, heading) {
  const page = fs.readFileSync(`${ROOT}/docs/backup.md`, 'utf8');
  const [, commands] = new RegExp(`^## ${heading}\n.*?\`\`\`sh\n(.*?)\`\`\``, 'ms').exec(page);
  const env = {
    PATH: `${site.dir}:${(await sharedPostgres()).bin}:${process.env.PATH}`,
    TERSE_CONFIG: site.configPath,
    DATABASE: site.config.database,
  };
  await run('sh', ['-ec', commands], { cwd: site.dir, env });
}

test('a backup brings back links, keys, clicks and blocks, and reissues no code', async (context) => {
  const site = await startSite();
  context.after(() => site.stop());
  const kept = await site.create({ longUrl: DESTINATION, title: 'Blå' });
  const deleted = await site.create(DESTINATION);
  await inParallel(5, 1, () => site.visit(kept.code));
  await site.terse(['block', 'add', 'spam.example']);
  await followManual(site, 'Back up');

  const lost = await inParallel(20, 1, () => site.create('https://example.com/lost'));
  await site.api('DELETE', `/v1/urls/${deleted.code}`);
  await site.stop();
  site.database = await newDatabase();
  site.configure({ database: site.database.connection });
  await followManual(site, 'Restore');
  await site.start();

  await statsReach(site, kept.code, 5);
  assert.equal((await site.api('GET', `/v1/urls/${kept.code}`)).json.title, 'Blå');
  for (const { code } of [kept, deleted]) assertRedirect(await site.visit(code));
  assert.equal((await site.terse(['block', 'list'])).stdout, 'spam.example\n');
  await inParallel(40, 1, () => site.create(DESTINATION));
  for (const { code } of lost) await assertStatus(site, code, 404);
});

function replaceByRename(site) {
  const next = site.writeFile(`${site.backendPath}.new`, fs.readFileSync(site.backendPath), 0o755);
  fs.renameSync(next, site.backendPath);
}

function reloadLighttpd(site) {
  const status = fs.readFileSync(`/proc/${site.backendPids()[0]}/status`, 'utf8');
  process.kill(Number(/^PPid:\s+(\d+)/m.exec(status)[1]), 'SIGUSR1');
}

const runsNewProgram = (site) =>
  site.backendPids().some((pid) => fs.readlinkSync(`/proc/${pid}/exe`) === site.backendPath);

for (const server of ['lighttpd', 'apache-fcgid', 'apache-cgi']) {
  test(`an upgrade under load loses no redirect and no click (${server})`, async (context) => {
    const site = await startSite({ server });
    context.after(() => site.stop());
    const { code } = await site.create(DESTINATION);

    const statuses = [];
    const deadline = Date.now() + 60_000;
    let isUpgraded = false;
    const load = inParallel(4, 4, async () => {
      while (!isUpgraded && Date.now() < deadline) {
        statuses.push((await site.visit(code)).status);
      }
    });
    const moreVisits = async () => {
      const count = statuses.length;
      await waitUntil(() => statuses.length > count + 50);
    };

    try {
      await moreVisits();
      await site.terse(['warm']);
      replaceByRename(site);
      await site.terse(['init']);
      if (server === 'lighttpd') reloadLighttpd(site);
      await waitUntil(() => runsNewProgram(site), { interval: 2 });
      await moreVisits();
    } finally {
      isUpgraded = true;
      await load;
    }
    assert.deepEqual([...new Set(statuses)], [302]);
    await statsReach(site, code, statuses.length);
  });
}
