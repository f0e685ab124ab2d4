// The cache is warmed, filled up and damaged.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { startPostgres, waitUntil } from '../support/index.js';
import { seededCode } from '../support/seed.js';
import {
  amidVisitors,
  assertAllOpen,
  assertClicks,
  assertLoggedOnce,
  bytesIn,
  cacheFiles,
  duringOutage,
  outcomeOf,
  seededSite,
  visitAll,
  warmSite,
} from './support.js';

const postgres = await startPostgres();
const LINKS = 1000;
const MEGABYTE = 1 << 20;

const assertOutlastsOutage = (site) => duringOutage(site, () => assertAllOpen(site));

for (const command of ['warm', 'cron']) {
  test(`after terse ${command}, links that nobody has opened outlast an outage`, async (context) => {
    const site = await seededSite(context, LINKS, { postgres });
    await site.api(
      'DELETE',
      `/v1/urls/${(await site.create({ longUrl: 'a.example', customAlias: 'gone' })).code}`,
    );
    await site.terse([command]);
    await duringOutage(site, async () => {
      await assertAllOpen(site);
      assert.match(String((await site.visit('gone')).status), /410|503/);
    });
  });
}

test('cron warms the links that another host has made since its last run', async (context) => {
  const site = await warmSite(context, 10, { postgres });
  const otherHost = await seededSite(context, 0, { sharing: site });
  const early = await otherHost.create('https://example.com/early');
  await site.terse(['cron']);
  const late = await otherHost.create('https://example.com/late');
  await otherHost.api('PATCH', `/v1/urls/${early.code}`, { longUrl: 'https://example.com/edited' });
  await site.terse(['cron']);
  await duringOutage(site, async () => {
    assert.equal((await site.visit(early.code)).location, 'https://example.com/edited');
    assert.equal((await site.visit(late.code)).location, late.longUrl);
  });
});

test('a full cache keeps to cache_size, and redirects stay right', async (context) => {
  const config = { cache_size: MEGABYTE };
  const site = await seededSite(context, 12_000, { postgres, config });
  await assertAllOpen(site);
  assert.ok(bytesIn(cacheFiles(site)) <= MEGABYTE);
  assertLoggedOnce(site, /cache.*full/);

  await amidVisitors(site, () => site.terse(['cron']), 100);
  assert.ok(bytesIn(cacheFiles(site)) <= MEGABYTE);
  assert.equal((await site.api('DELETE', `/v1/urls/${seededCode(100)}`)).status, 204);
  assert.equal(await outcomeOf(site, 100), '410');
  await assertAllOpen(site, 99);
  assert.deepEqual(await duringOutage(site, () => visitAll(site, 99)), { right: 99 });
});

const DAMAGES = {
  deleted: (path) => [path, `${path}-lock`].forEach((file) => fs.rmSync(file, { force: true })),
  'cut in half': (path) => fs.truncateSync(path, Math.floor(fs.statSync(path).size / 8192) * 4096),
  'cut to nothing': (path) => fs.truncateSync(path, 0),
};

for (const [what, damage] of Object.entries(DAMAGES)) {
  test(`the cache is ${what} under running processes`, async (context) => {
    const site = await warmSite(context, LINKS, { postgres, maxProcs: 2 });
    const { count } = await amidVisitors(site, async () => {
      cacheFiles(site).forEach(damage);
      await waitUntil(() => /cache/.test(site.log()) && bytesIn(cacheFiles(site)) > 0);
    });
    assertLoggedOnce(site, /cache/);
    await assertClicks(site, count);
    await site.terse(['cron']);
    await assertOutlastsOutage(site);
  });
}

for (const [what, damage] of Object.entries({
  'cut in half': DAMAGES['cut in half'],
  overwritten: (path) => fs.writeFileSync(path, 'not a cache '.repeat(5000)),
})) {
  test(`the cache is ${what} while no process runs`, async (context) => {
    const site = await warmSite(context, LINKS, { postgres, start: false });
    cacheFiles(site).forEach(damage);
    await site.start();
    await assertAllOpen(site);
    assertLoggedOnce(site, /cache/);
    await site.terse(['cron']);
    await assertOutlastsOutage(site);
  });
}

test('all of state_dir is deleted under running processes', async (context) => {
  const site = await warmSite(context, LINKS, { postgres, maxProcs: 2 });
  await amidVisitors(site, async () => {
    fs.renameSync(site.stateDir, `${site.stateDir}.old`);
    fs.rmSync(`${site.stateDir}.old`, { recursive: true, maxRetries: 5 });
    await waitUntil(() => bytesIn(cacheFiles(site)) > 0);
  });
  const { code } = await site.create('https://example.com/');
  await Promise.all(Array.from({ length: 20 }, () => site.visit(code)));
  await waitUntil(async () => (await site.stats(code)).total === 20);
  await site.terse(['block', 'add', 'example.com']);
  await waitUntil(async () => (await site.visit(code)).status === 410);
  await site.terse(['cron']);
  await assertOutlastsOutage(site);
});
