// Cron's big jobs, each on inputs of three sizes, with redirects going on meanwhile.
import assert from 'node:assert/strict';

import { countedClicks } from '../support/seed.js';
import { seedBatches } from './support/clicks.js';
import { benchSite, figure, report, scaled, timeCommand, wrk } from './support/index.js';

const VISITED = scaled(10_000);

async function underLoad(site, command) {
  const job = timeCommand(site, [command]);
  const { p99 } = await wrk(site, { links: VISITED, connections: 4, until: job });
  return { ...(await job), p99 };
}

/** Linear time would be a ratio of 2. A tenth is faster than that: it fits PostgreSQL's buffers. */
async function compare(command, things, count, measure) {
  const small = await measure(count / 10);
  report(`terse ${command} of ${figure(count / 10)} ${things}`, {
    value: small.seconds,
    unit: 's',
  });
  const half = await measure(count / 2);
  const large = await measure(count);
  const against = `for ${figure(count / 10)}`;
  report(`terse ${command} of ${figure(count)} ${things}`, {
    value: large.seconds,
    unit: 's',
    baseline: half.seconds,
    against: 'for half',
    atMost: [3],
  });
  report('its private memory', {
    value: large.megabytes,
    unit: 'MB',
    baseline: small.megabytes,
    against,
    atMost: [2],
  });
  report("redirects' p99 meanwhile", { value: large.p99, unit: 'ms', atMost: [100] });
}

async function expire(count) {
  const site = await benchSite({ links: VISITED, warm: true });
  await site.sql(`
    INSERT INTO links (fold, spelling, code, kind, owner_id, long_url, host, expires_at)
    SELECT code, '', code, 'a', 1, 'https://example.com/offers/' || n, 'example.com',
           now() - interval '60 days' - n * interval '1 s'
      FROM generate_series(1, ${count}) n, LATERAL (SELECT left(md5(n::text), 14) AS code) made;
    ANALYZE links`);
  const figures = await underLoad(site, 'expire');
  assert.equal(await site.sql('SELECT count(*) FROM links WHERE long_url IS NULL'), String(count));
  return figures;
}

async function rollup(clicks) {
  const site = await benchSite({ links: scaled(100_000), warm: true });
  await seedBatches(site, clicks);
  const figures = await underLoad(site, 'rollup');
  const rolledUp = await site.sql('SELECT sum(clicks) FROM click_totals WHERE link_id > 0');
  assert.ok(rolledUp >= clicks && rolledUp <= (await countedClicks(site)), `${rolledUp} rolled up`);
  return figures;
}

export default {
  expire: () => compare('expire', 'links', scaled(1_000_000), expire),
  rollup: () => compare('rollup', 'clicks', scaled(10_000_000), rollup),
};
