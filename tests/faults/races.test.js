// Cache misses that race with changes and with each other, and scans that cause many.
// Runs alone: it takes both cores, and holds replies back close to their deadline.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { wrk } from '../bench/support/measure.js';
import { inParallel, sleep, startSite, waitUntil } from '../support/index.js';
import { privateMegabytes, readMetrics, seededCode, seededUrl } from '../support/seed.js';
import { startRelayed } from './relay.js';
import {
  amidVisitors,
  assertAllOpen,
  bytesIn,
  cacheFiles,
  IS_SANITIZED,
  outcomeOf,
  seededSite,
  tally,
  warmSite,
} from './support.js';

const pathOf = (number) => `/v1/urls/${seededCode(number)}`;
const ELSEWHERE = 'https://elsewhere.example/';

/** Link `number` is missed, and the database's answer arrives only after `change` has ended. */
async function overtakeMiss(site, relay, number, change) {
  const held = relay.hold({ holding: seededUrl(number) });
  const miss = outcomeOf(site, number);
  const { release } = await held;
  await change();
  release();
  await miss;
}

test('a slow miss does not undo a change made meanwhile', async (context) => {
  const site = await seededSite(context, 10, { start: false });
  const relay = await startRelayed(context, site);
  const otherHost = await startSite({ sharing: site });
  context.after(() => otherHost.stop());
  const remove = async (host, number) =>
    assert.equal((await host.api('DELETE', pathOf(number))).status, 204);

  await overtakeMiss(site, relay, 1, () => remove(site, 1));
  assert.equal(await outcomeOf(site, 1), '410');

  await overtakeMiss(site, relay, 2, () => site.api('PATCH', pathOf(2), { longUrl: ELSEWHERE }));
  assert.equal((await site.visit(seededCode(2))).location, ELSEWHERE);

  await overtakeMiss(site, relay, 3, () => site.terse(['block', 'add', 'site3.example']));
  assert.equal(await outcomeOf(site, 3), '410');

  // Once the delete of link 5 shows, this host has followed that of link 4 too.
  assert.equal(await outcomeOf(site, 5), 'right');
  await overtakeMiss(site, relay, 4, async () => {
    await remove(otherHost, 4);
    await remove(otherHost, 5);
    await waitUntil(async () => (await outcomeOf(site, 5)) === '410');
  });
  assert.equal(await outcomeOf(site, 4), '410');

  await site.restart();
  for (const number of [1, 3, 4]) assert.equal(await outcomeOf(site, number), '410');
});

test('a visit after a delete does not share the answer to a miss before it', async (context) => {
  const site = await seededSite(context, 10, { start: false });
  const relay = await startRelayed(context, site);
  let later;
  await overtakeMiss(site, relay, 1, async () => {
    assert.equal((await site.api('DELETE', pathOf(1))).status, 204);
    later = outcomeOf(site, 1);
    await Promise.race([later, sleep(200)]);
  });
  assert.equal(await later, '410');
});

test('a slow "unknown" does not hide an alias made meanwhile', async (context) => {
  const site = await seededSite(context, 10, { start: false });
  const relay = await startRelayed(context, site);
  const held = relay.hold({ after: 'brand-new' });
  const miss = site.visit('brand-new');
  const { release } = await held;
  await site.create({ longUrl: ELSEWHERE, customAlias: 'brand-new' });
  release();
  await miss;
  assert.equal((await site.visit('brand-new')).location, ELSEWHERE);
});

test('deletes that race with misses and warming in four processes stay deleted', async (context) => {
  const site = await seededSite(context, 300, { maxProcs: 4 });
  const warming = sleep(100).then(() => site.terse(['warm']));
  const afterwards = await inParallel(300, 8, async (i) => {
    const misses = [0, 1, 3].map((ms) => sleep(ms).then(() => outcomeOf(site, i + 1)));
    assert.equal((await site.api('DELETE', pathOf(i + 1))).status, 204);
    const atOnce = await outcomeOf(site, i + 1);
    await Promise.all(misses);
    return [atOnce, await outcomeOf(site, i + 1)];
  });
  await warming;
  assert.deepEqual(tally(afterwards.flat()), { 410: 600 });
});

test('1,000 requests at once for an uncached code cost about one query', async (context) => {
  const site = await seededSite(context, 10, { start: false });
  const relay = await startRelayed(context, site);
  await outcomeOf(site, 2);
  const held = relay.hold({ holding: seededUrl(1) });
  const visits = Promise.all(Array.from({ length: 1000 }, () => outcomeOf(site, 1)));
  const { release } = await held;
  await sleep(200); // The rest pile up behind the slow answer.
  const queries = () => relay.asked(`{"${seededCode(1).toLowerCase()}"}`);
  assert.equal(queries(), 1);
  release();

  assert.deepEqual(tally(await visits), { right: 1000 });
  assert.equal(queries(), 1);
  const misses = (await readMetrics(site))('terse_cache_misses_total');
  assert.ok(misses > 2, 'no request waited behind the first');
});

test('a scan of random codes grows neither cache nor memory', async (context) => {
  const site = await warmSite(context, 500);
  const [pid] = site.backendPids();
  const scan = (seconds) => wrk(site, { pattern: 'scan', refused: true, seconds });
  const cacheBytes = bytesIn(cacheFiles(site));
  await scan(1);
  const megabytes = privateMegabytes(pid);
  await amidVisitors(site, () => scan(2));

  assert.ok(bytesIn(cacheFiles(site)) <= cacheBytes + 65_536);
  const grown = privateMegabytes(pid);
  assert.ok(megabytes > 0 && grown > 0, 'the process was not there to measure');
  assert.ok(IS_SANITIZED || (grown < 10 && grown < megabytes + 1), `${megabytes}, ${grown} MB`);
  const misses = async () => (await readMetrics(site))('terse_cache_misses_total');
  const before = await misses();
  await assertAllOpen(site);
  assert.equal(await misses(), before);
});
