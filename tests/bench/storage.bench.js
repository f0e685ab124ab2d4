// The bytes that a link and a click take, from which docs/scaling.md works.
import assert from 'node:assert/strict';

import { BROWSER, run } from '../support/index.js';
import { countedClicks, seedLinks } from '../support/seed.js';
import { benchSite, report, scaled, seededCode } from './support/index.js';

const AGENTS = [
  BROWSER,
  'Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0',
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) Version/18.1 Mobile/15E148 Safari/604.1',
  'Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/131.0.0.0 Mobile Safari/537.36',
];
const COUNTRIES = 'us us us us in in gb de br fr jp ca id mx es it au nl pl tr'.split(' ');
const REFERRERS = ['', '', '', 't.co', 'www.google.com', 'l.facebook.com', 'www.linkedin.com'];
const [FIRST_DAY, DAY, DAYS] = [Date.UTC(2026, 0, 1) / 1000, 86400, 4];

let seed = 1;
const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const pick = (list) => list[below(list.length)];

function dayOfClicks(day, links, clicksEach) {
  const line = (_, i) =>
    JSON.stringify({
      EdgeStartTimestamp: FIRST_DAY + day * DAY + below(DAY),
      EdgeResponseStatus: 302,
      ClientRequestMethod: 'GET',
      ClientRequestURI: `/${seededCode(1 + (i % links))}`,
      ClientRequestUserAgent: pick(AGENTS),
      ClientRequestReferer: pick(REFERRERS).replace(/.+/, 'https://$&/'),
      ClientCountry: pick(COUNTRIES),
    });
  return Array.from({ length: links * clicksEach }, line).join('\n');
}

async function tableBytes(site, table) {
  return Number(await site.sql(`SELECT pg_total_relation_size('${table}')`));
}

async function diskBytes(path) {
  return parseInt((await run('du', ['-sB1', path])).stdout);
}

export default {
  async links() {
    const count = scaled(200_000);
    const site = await benchSite();
    // The indexes are filled a row at a time, as in use, which leaves them larger than when built.
    await seedLinks(site, count, 'bench');
    await site.terse(['warm']);
    const unit = 'bytes';
    report('a link in PostgreSQL', { value: (await tableBytes(site, 'links')) / count, unit });
    report('a link in the cache', { value: (await diskBytes(site.stateDir)) / count, unit });
  },

  async clicks() {
    for (const clicksEach of [1, 10, 100, 10_000]) {
      const links = Math.ceil(scaled(clicksEach === 1 ? 20_000 : 50_000) / clicksEach);
      const site = await benchSite({ links: scaled(100_000), config: { edge_max_age: 60 } });
      for (let day = 0; day < DAYS; day++) {
        await site.terse(['ingest', '-'], { input: dayOfClicks(day, links, clicksEach) });
        await site.terse(['rollup']);
        await site.sql('VACUUM click_days, click_totals');
      }
      const clicks = links * clicksEach * DAYS;
      assert.equal(await countedClicks(site), clicks);
      const [days, totals] = [
        await tableBytes(site, 'click_days'),
        await tableBytes(site, 'click_totals'),
      ];
      report(`a click, at ${clicksEach} a link a day`, { value: days / clicks, unit: 'bytes' });
      if (clicksEach === 10)
        report("a clicked link's totals", { value: totals / links, unit: 'bytes' });
    }
  },
};
