// Patroni replaces a primary that dies under load.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inParallel, startSite, waitUntil } from '../support/index.js';
import { countedClicks } from '../support/seed.js';
import { startPatroni } from './support/patroni.js';
import { createLinks, keepGoing, keepVisiting } from './support/traffic.js';

test('the primary is killed under load', async (context) => {
  const patroni = await startPatroni();
  const site = await startSite({ database: patroni.connection });
  const links = await createLinks(site, 100);

  const acknowledged = [];
  const visitors = keepVisiting(site.url, links);
  const creators = keepGoing(
    2,
    async (number, agent) => {
      const longUrl = `https://example.com/made/${number}`;
      const { status, json } = await site.api('POST', '/v1/urls', { longUrl }, { agent });
      if (status !== 201) throw new Error(String(status));
      acknowledged.push({ code: json.code, longUrl, at: Date.now() });
    },
    { pause: 20 },
  );
  // Clicks are then on their way to the database at the moment of the kill.
  const readers = keepGoing(1, () => site.stats(links[0].code), { pause: 20 });
  const stopAll = () => Promise.all([visitors, creators, readers].map(({ stop }) => stop()));
  context.after(stopAll);

  await creators.more(100);
  await site.terse(['cron']);
  (await patroni.find('primary')).kill();
  await waitUntil(() => creators.failures.length > 0);
  await creators.more(100, 90_000);
  await stopAll();

  await context.test('not one cached redirect failed', () => {
    assert.deepEqual(visitors.failures, []);
  });

  await context.test('creates were refused with 503 meanwhile', () => {
    assert.deepEqual([...new Set(creators.failures)], ['503']);
  });

  await context.test('every acknowledged link is there, once', async () => {
    const rows = await site.rows('SELECT code, long_url FROM links');
    const codes = new Map(rows.map((row) => [row.long_url, row.code]));
    for (const { code, longUrl } of acknowledged) assert.equal(codes.get(longUrl), code);
    assert.equal(rows.filter((row) => row.long_url.includes('/made/')).length + 100, codes.size);
  });

  await context.test('every click is counted, once', async () => {
    await site.terse(['cron']);
    await waitUntil(async () => (await countedClicks(site)) >= visitors.done);
    assert.equal(await countedClicks(site), visitors.done);
    const totals = await inParallel(100, 4, async (i) => (await site.stats(links[i].code)).total);
    assert.equal(
      totals.reduce((sum, total) => sum + total),
      visitors.done,
    );
  });

  const gap = Math.max(...acknowledged.slice(1).map(({ at }, i) => at - acknowledged[i].at));
  context.diagnostic(
    `no link could be made for ${(gap / 1000).toFixed(1)} s; ` +
      `${visitors.done} redirects and ${acknowledged.length} links in all`,
  );
});
