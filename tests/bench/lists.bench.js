// Pages, lists, searches and statistics must not slow down as links and clicks pile up.
import { readFileSync } from 'node:fs';

import { ROOT } from '../support/index.js';
import { seedHistory } from './support/clicks.js';
import {
  alternate,
  benchSite,
  figure,
  report,
  scaled,
  seededCode,
  timeRequests,
} from './support/index.js';

const [FEW_LINKS, MANY_LINKS] = [1000, scaled(1_000_000)];
const [FEW_CLICKS, MANY_CLICKS] = [1000, scaled(10_000_000)];
const CODE = seededCode(1);
const SAME = [3, 1.2];
const SEARCH = [10];
const SEARCHES = ['newsletter', 'site7.example', CODE, 'absent'].map((text) => [
  `/v1/urls?q=${text}`,
  SEARCH,
]);

/** A row is [path, goals, the key's name]. CURSOR stands for that of the 500th link. */
async function compare(sites, rows, { size, against }) {
  for (const [path, atMost = SAME, keyName = 'ownerKey'] of rows) {
    const timeOn = (site) => () => {
      const address = path.replace('CURSOR', site.cursor);
      return timeRequests((agent) => site.request(address, { agent, key: site[keyName] }));
    };
    const contenders = { small: timeOn(sites[0]), large: timeOn(sites[1]) };
    const { small, large } = await alternate(contenders, { quiet: true });
    report(`${path}${keyName === 'adminKey' ? ' as admin' : ''}, ${size}`, {
      value: large.ms,
      unit: 'ms',
      baseline: small.ms,
      against,
      atMost,
    });
  }
}

/** The statements are the manual's own. */
async function addSearchIndex(site) {
  const manual = readFileSync(`${ROOT}/docs/pages.md`, 'utf8');
  await site.sql(/```sql\n(CREATE EXTENSION pg_trgm[^`]*)/.exec(manual)[1]);
}

async function siteWithLinks(links, prepare) {
  const site = await benchSite({ links });
  await prepare?.(site);
  const page = await site.api('GET', '/v1/urls?limit=500', undefined, { key: site.ownerKey });
  return Object.assign(site, { cursor: encodeURIComponent(page.json.next) });
}

async function compareLinks(rows, prepare) {
  const sites = [await siteWithLinks(FEW_LINKS), await siteWithLinks(MANY_LINKS, prepare)];
  const size = `${figure(MANY_LINKS)} links${prepare ? ', indexed' : ''}`;
  await compare(sites, rows, { size, against: `with ${figure(FEW_LINKS)}` });
}

async function siteWithClicks(clicks) {
  const site = await benchSite({ links: FEW_LINKS });
  await seedHistory(site, clicks);
  await site.terse(['rollup']);
  await site.sql('VACUUM ANALYZE');
  return site;
}

const lastYear = new Date(Date.now() - 364 * 86_400_000).toISOString().slice(0, 10);

export default {
  api: () =>
    compareLinks([
      ['/v1/urls'],
      ['/v1/urls', SAME, 'adminKey'],
      ['/v1/urls?cursor=CURSOR'],
      ['/v1/urls?limit=10&tag=tag3'],
      ['/v1/urls?tag=absent'],
      [`/v1/urls/${CODE}`],
    ]),

  search: () => compareLinks(SEARCHES),
  indexedSearch: () => compareLinks(SEARCHES, addSearchIndex),

  pages: () =>
    compareLinks([
      ['/'],
      ['/-/links'],
      ['/-/links', SAME, 'adminKey'],
      ['/-/links?tag=absent'],
      ['/-/links?q=absent', SEARCH],
      [`/-/link?code=${CODE}`],
      [`/-/edit?code=${CODE}`],
      ['/-/overview'],
      ['/-/account'],
      ['/-/reports', SAME, 'adminKey'],
      ['/-/blocklist', SAME, 'adminKey'],
      [`/${CODE}+`],
    ]),

  async statistics() {
    const sites = [await siteWithClicks(FEW_CLICKS), await siteWithClicks(MANY_CLICKS)];
    const stats = `/v1/urls/${CODE}/stats`;
    const rows = [
      [stats],
      [`${stats}?tz=Asia/Kolkata`],
      [`${stats}?from=${lastYear}`],
      [`${stats}?from=${lastYear}&tz=Asia/Kolkata`],
      [`/-/link?code=${CODE}`],
      ['/-/overview'],
    ];
    const size = `${figure(MANY_CLICKS)} clicks`;
    await compare(sites, rows, { size, against: `with ${figure(FEW_CLICKS)}` });
  },
};
