// Three hosts, each with its own state_dir, share a database behind HAProxy.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { freePort, inParallel, request, sleep, startSite, waitUntil } from '../support/index.js';
import { countedClicks } from '../support/seed.js';
import { startHaproxy } from './support/proxies.js';
import { createLinks, keepVisiting } from './support/traffic.js';

const CREATE_LIMIT = 10;
const port = freePort();
const front = `http://127.0.0.1:${port}`;
const config = { base_url: front, trusted_proxies: ['127.0.0.1'], create_limit: CREATE_LIMIT };
const one = await startSite({ config });
const others = [
  await startSite({ config, sharing: one }),
  await startSite({ config, sharing: one }),
];
const hosts = [one, ...others];
await startHaproxy(port, hosts);

/** What is promised within a second is checked once, after that second. */
const A_SECOND = 1000;

async function assertEverywhere(code, status, location) {
  for (const host of hosts) {
    const reply = await host.visit(code);
    assert.deepEqual([reply.status, reply.location], [status, location]);
  }
}

async function cachedEverywhere(longUrl) {
  const { code } = await one.create(longUrl);
  await assertEverywhere(code, 302, longUrl);
  return code;
}

/** Statistics ship the spool of the host that is asked. */
async function shipEverywhere(code) {
  for (const host of hosts) await host.stats(code);
  return countedClicks(one);
}

test('a link made on one host opens at once on the others', async () => {
  for (let i = 0; i < 20; i++) await cachedEverywhere(`https://example.com/new/${i}`);
});

test('a remembered 404 lasts a second at most', async () => {
  await assertEverywhere('soon', 404);
  await one.create({ longUrl: 'https://example.com/soon', customAlias: 'soon' });
  await sleep(A_SECOND);
  await assertEverywhere('soon', 302, 'https://example.com/soon');
});

test('an edit, a delete and a block are in force everywhere within a second', async () => {
  const edited = await cachedEverywhere('https://example.com/old');
  const deleted = await cachedEverywhere('https://example.com/gone');
  const blocked = await cachedEverywhere('https://www.bad.example/');
  await hosts[0].api('PATCH', `/v1/urls/${edited}`, { longUrl: 'https://example.com/new' });
  await hosts[1].api('DELETE', `/v1/urls/${deleted}`);
  await hosts[2].terse(['block', 'add', 'bad.example']);
  await sleep(A_SECOND);
  await assertEverywhere(edited, 302, 'https://example.com/new');
  await assertEverywhere(deleted, 410);
  await assertEverywhere(blocked, 410);
});

test('a host that was away for longer than the change log is kept drops its cache', async () => {
  const code = await cachedEverywhere('https://example.com/missed');
  const later = await cachedEverywhere('https://example.com/later');
  await hosts[2].stop();
  await one.api('DELETE', `/v1/urls/${code}`);
  await one.api('DELETE', `/v1/urls/${later}`);
  await one.sql(`UPDATE changes SET at = at - interval '1 year'`);
  await one.terse(['cron']);
  const left = await one.sql(
    `SELECT count(*) FROM changes WHERE '${code.toLowerCase()}' = ANY (folds)`,
  );
  assert.equal(left, '0');
  await sleep(A_SECOND);
  await hosts[2].start();
  await assertEverywhere(code, 410);
});

test('clicks add up exactly while cron runs on every host', async () => {
  const { code, longUrl } = await one.create('https://example.com/counted');
  const visitors = keepVisiting(front, [{ code, longUrl }]);
  for (let round = 0; round < 3; round++) {
    await visitors.more(300);
    const runs = await Promise.all(hosts.map((host) => host.terse(['cron'])));
    assert.equal(runs.map(({ stdout, stderr }) => stdout + stderr).join(''), '');
  }
  await visitors.stop();
  assert.deepEqual(visitors.failures, []);
  await shipEverywhere(code);
  assert.equal((await one.stats(code)).total, visitors.done);
});

test('a click limit holds across hosts', async () => {
  const { code } = await one.create({ longUrl: 'https://example.com/few', maxClicks: 7 });
  const replies = await inParallel(60, 12, (i) => hosts[i % 3].visit(code));
  const count = (status) => replies.filter((reply) => reply.status === status).length;
  assert.deepEqual([count(302), count(410)], [7, 53]);
});

test('the limit on new links holds across hosts', async () => {
  const key = await one.addKey('limited');
  const replies = await inParallel(30, 6, (i) =>
    request(`${front}/v1/urls`, { key, json: { longUrl: `https://example.com/limit/${i}` } }),
  );
  const count = (status) => replies.filter((reply) => reply.status === status).length;
  assert.deepEqual([count(201), count(429)], [CREATE_LIMIT, 30 - CREATE_LIMIT]);
});

test('killing a host loses no more than its requests in flight', async (context) => {
  const CLIENTS = 8;
  const links = await createLinks(one, 50);
  const before = await shipEverywhere(links[0].code);
  const visitors = keepVisiting(front, links, CLIENTS);
  await visitors.more(1000);
  await hosts[1].stop('SIGKILL');
  await visitors.more(3000);
  await visitors.stop();
  const lost = visitors.failures.length;
  assert.ok(lost <= CLIENTS, visitors.failures.join('\n'));

  // The dead host's clicks are in its spool. One in flight may be counted and never answered.
  await hosts[1].start();
  const counted = await waitUntil(async () => {
    const clicks = (await shipEverywhere(links[0].code)) - before;
    return clicks >= visitors.done && clicks;
  });
  assert.ok(counted <= visitors.done + lost, `${counted} clicks of ${visitors.done} redirects`);
  context.diagnostic(`${visitors.done} redirects, ${lost} failed, ${counted} clicks counted`);
});
