// Pages, lists, searches and statistics must not slow down as links and clicks pile up.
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

async function siteWithLinks(links) {
  const site = await benchSite({ links });
  const page = await site.api('GET', '/v1/urls?limit=500', undefined, { key: site.ownerKey });
  return Object.assign(site, { cursor: encodeURIComponent(page.json.next) });
}

async function compareLinks(rows) {
  const sites = [await siteWithLinks(FEW_LINKS), await siteWithLinks(MANY_LINKS)];
  const size = `${figure(MANY_LINKS)} links`;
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
      ['/v1/urls?q=newsletter', SEARCH],
      ['/v1/urls?q=site7.example', SEARCH],
      [`/v1/urls?q=${CODE}`, SEARCH],
      ['/v1/urls?q=absent', SEARCH],
      [`/v1/urls/${CODE}`],
    ]),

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
      [`/-/link?code=${CODE}`],
      ['/-/overview'],
    ];
    const size = `${figure(MANY_CLICKS)} clicks`;
    await compare(sites, rows, { size, against: `with ${figure(FEW_CLICKS)}` });
  },
};
