// Processes end at any point: by kill -9, or cleanly on SIGTERM.
// Runs alone: it holds a stop to 3 s.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { sleep } from '../support/index.js';
import { countedClicks, seededCode, seededUrl } from '../support/seed.js';
import { startRelayed } from './relay.js';
import {
  assertAllOpen,
  assertClicks,
  bytesIn,
  outcomeOf,
  seededSite,
  spoolFiles,
  Traffic,
  waitForEmptySpool,
  warmSite,
} from './support.js';

async function clicksByCode(site) {
  const rows = await site.rows(`
    SELECT code, sum(clicks) AS clicks
      FROM (SELECT fold, clicks FROM click_batches UNION ALL SELECT fold, clicks FROM click_totals) c
      JOIN links USING (fold) GROUP BY code`);
  return new Map(rows.map(({ code, clicks }) => [code, clicks]));
}

for (const maxProcs of [1, 4]) {
  test(`kill -9 of ${maxProcs} back end(s) loses no link and repeats no click`, async (context) => {
    const site = await seededSite(context, 20_000, { maxProcs });
    const made = [];
    const creates = new Traffic(async (i) => {
      made.push(await site.create(`https://example.com/${i}`));
    });
    // Each link is opened once, so each click can be told from all others.
    const visits = new Traffic((i) => outcomeOf(site, i + 1), { every: 2 });
    for (let round = 0; round < 10; round++) {
      await visits.more(40 + ((round * 137) % 300));
      const shipping = site.stats(seededCode(1)).catch(() => {});
      await sleep(round); // Lands the kill at another point of the shipping each time.
      await site.stop('SIGKILL');
      await shipping;
      await site.start();
    }
    await creates.stop();
    const { outcomes } = await visits.stop();
    assert.ok(outcomes.right > 100 && made.length > 50, JSON.stringify(outcomes));
    assert.deepEqual([outcomes.wrong, outcomes[404]], [undefined, undefined]);

    await site.terse(['cron']);
    await waitForEmptySpool(site);
    const clicks = await clicksByCode(site);
    for (const { index, outcome } of visits.results) {
      const counted = clicks.get(seededCode(index + 1)) ?? 0;
      // A visitor whose reply was cut off may or may not have been counted.
      assert.ok(
        outcome === 'right' ? counted === 1 : counted <= 1,
        `${outcome}: ${counted} clicks`,
      );
    }
    const stored = await site.rows('SELECT code, long_url FROM links WHERE host = $$example.com$$');
    const destinations = new Map(stored.map((link) => [link.code, link.long_url]));
    for (const { code, longUrl } of made) assert.equal(destinations.get(code), longUrl);
  });
}

for (const [moment, trap] of [
  ['before', { after: 'COPY click_batches' }],
  ['just after', { after: 'COMMIT\0' }],
]) {
  test(`kill -9 ${moment} the commit of shipped clicks counts them once`, async (context) => {
    const site = await warmSite(context, 200, { start: false });
    const relay = await startRelayed(context, site);
    const held = relay.hold(trap);
    await assertAllOpen(site);
    await held;
    await site.stop('SIGKILL');
    assert.ok(bytesIn(spoolFiles(site)) > 0);
    assert.equal((await countedClicks(site)) > 0, moment === 'just after');

    await site.start();
    await waitForEmptySpool(site);
    assert.equal(await countedClicks(site), 200);
  });
}

test('kill -9 of terse cron at any point counts each click once', async (context) => {
  const LINKS = 20_000;
  const site = await seededSite(context, LINKS);
  await site.sql(`
    INSERT INTO click_batches (fold, link_id, clicks, tally)
    SELECT fold, id, 1, floor(extract(epoch FROM now()) / 900) || E'\\tp\\t1\\n' FROM links;
    INSERT INTO links (fold, spelling, code, kind, owner_id, long_url, expires_at)
    SELECT 'gone' || n, '', 'gone' || n, 'a', 1, 'https://example.com/', now() - interval '90 days'
      FROM generate_series(1, 5000) n`);
  const visits = new Traffic((i, agent) => outcomeOf(site, (i % LINKS) + 1, { agent }));

  let kills = 0;
  for (let patience = 10; ; patience *= 1.25) {
    const cron = site.terse(['cron'], { check: false });
    const timer = setTimeout(() => cron.child.kill('SIGKILL'), patience);
    const { status, signal, stderr } = await cron;
    clearTimeout(timer);
    if (signal === 'SIGKILL') kills++;
    else {
      assert.equal(status, 0, stderr);
      break;
    }
  }
  const { count, outcomes } = await visits.stop();
  assert.ok(kills >= 5, `cron was killed only ${kills} times`);
  assert.deepEqual(outcomes, { right: count });

  await assertClicks(site, LINKS + count);
  await Promise.all([site.terse(['cron']), site.terse(['cron'])]);
  assert.equal(await site.sql('SELECT count(*) FROM click_batches'), '0');
  assert.equal(await countedClicks(site), LINKS + count);
  assert.equal(await site.sql('SELECT count(*) FROM links WHERE long_url IS NULL'), '5000');
});

test('on SIGTERM a request under way is answered, and the clicks are shipped', async (context) => {
  const site = await seededSite(context, 51, { start: false, server: 'nginx' });
  const relay = await startRelayed(context, site);
  await assertAllOpen(site, 50);
  const held = relay.hold({ holding: seededUrl(51) });
  const underWay = outcomeOf(site, 51);
  const { release } = await held;

  const ended = site.killBackends('SIGTERM');
  await sleep(100);
  release();
  assert.equal(await underWay, 'right');
  await ended;
  assert.equal(await countedClicks(site), 51);
});

test('SIGTERM ends the process within 3 s though the database is silent', async (context) => {
  const site = await seededSite(context, 51, { start: false, server: 'nginx' });
  const relay = await startRelayed(context, site);
  const held = relay.hold({ after: 'COPY click_batches' });
  await assertAllOpen(site, 50);
  await held;
  relay.silence();

  const start = performance.now();
  await site.killBackends('SIGTERM');
  assert.ok(performance.now() - start < 3000, `it took ${performance.now() - start} ms`);
  site.configure({ database: site.database.connection });
  await site.terse(['cron']);
  assert.equal(await countedClicks(site), 50);
});
