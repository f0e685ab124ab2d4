// Every kind of work at once in one process, through an outage. `make test-threads` runs this
// under ThreadSanitizer.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startPostgres } from '../support/index.js';
import { seededCode } from '../support/seed.js';
import {
  amidVisitors,
  assertAllOpen,
  duringOutage,
  seededSite,
  Traffic,
  waitForHealth,
} from './support.js';

const HOT = 50;
const LINKS = 5000;

function errands(site) {
  const code = (i) => seededCode(HOT + 1 + (i % (LINKS - HOT)));
  const link = { longUrl: 'https://example.com/', tags: ['new'] };
  return [
    [302, (i) => site.visit(code(i))],
    [404, (i) => site.visit(`none${i % 97}`)],
    [201, () => site.api('POST', '/v1/urls', link)],
    [200, () => site.api('POST', '/v1/urls/batch', { links: [link, link] })],
    [200, (i) => site.api('PATCH', `/v1/urls/${code(i)}`, link)],
    [204, (i) => site.api('DELETE', `/v1/urls/${code(i)}`)],
    [200, () => site.api('GET', `/v1/urls/${seededCode(1)}/stats?tz=Asia/Kolkata`)],
    [200, () => site.api('GET', '/v1/urls?limit=5')],
    [200, (i) => site.api('GET', `/v1/urls/${code(i)}/qr.png`)],
    [200, (i) => site.request(`/${code(i)}+`)],
    [200, () => site.api('GET', '/-/metrics')],
    [200, () => site.request('/')],
    [302, () => site.visit('limited')],
  ];
}

for (const server of ['lighttpd', 'nginx']) {
  test(`mixed work through an outage behind ${server}`, async (context) => {
    const site = await seededSite(context, LINKS, { postgres: await startPostgres(), server });
    await site.create({ longUrl: 'https://example.com/', customAlias: 'limited', maxClicks: 1e6 });
    await assertAllOpen(site, HOT);
    const work = errands(site);
    const runErrand = async (i) => {
      const [expected, send] = work[i % work.length];
      const { status } = await send(i);
      return [expected, 503].includes(status) ? status : `errand ${i % work.length}: ${status}`;
    };

    const traffic = new Traffic(runErrand, { every: 8 });
    const outage = async () => {
      await traffic.more(150);
      await duringOutage(site, () => traffic.more(50));
      await waitForHealth(site, 'ok');
      await Promise.all([traffic.more(150), site.terse(['cron'])]);
    };
    await amidVisitors(site, outage, HOT).finally(() => traffic.stop());
    const { outcomes } = await traffic.stop();
    assert.deepEqual(Object.keys(outcomes), ['200', '201', '204', '302', '404', '503']);
  });
}
