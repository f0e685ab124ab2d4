// Varnish in front, from the example that we ship.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { freePort, inParallel, request, sleep, startSite, waitUntil } from '../support/index.js';
import { startVarnish } from './support/proxies.js';

const port = freePort();
const config = {
  base_url: 'https://sho.example',
  edge_max_age: 300,
  edge_purge: [`http://127.0.0.1:${port}`],
};
const site = await startSite({ config });
const varnish = await startVarnish(site, port);

const visit = (path, { headers, ...options } = {}) =>
  request(`${varnish.url}/${path}`, { headers: { Host: 'sho.example', ...headers }, ...options });
const isHit = (reply) => reply.headers['x-varnish'].includes(' ');
const pending = async () => Number(await site.sql('SELECT count(*) FROM purges'));

async function cachedLink(fields) {
  const { code } = await site.create(fields);
  await visit(code);
  assert.ok(isHit(await visit(code)));
  return code;
}

test('a redirect is kept by the edge and not by the browser', async () => {
  const code = await cachedLink('https://example.com/kept');
  const reply = await visit(code, { headers: { Cookie: 'a=b' } });
  assert.ok(isHit(reply));
  assert.equal(reply.location, 'https://example.com/kept');
  assert.equal(reply.headers['cache-control'], 'max-age=0, s-maxage=300, stale-while-revalidate=0');
});

test('nothing else is kept', async () => {
  const longUrl = 'https://example.com/';
  await site.create({ longUrl, customAlias: 'open' });
  await site.create({ longUrl, customAlias: 'guarded', password: 'open sesame' });
  await site.create({ longUrl, customAlias: 'limited', maxClicks: 100 });
  const paths = ['open?a=1', 'open?', 'OPEN', 'open/', 'open.', 'open+', 'guarded', 'limited'];
  for (const path of [...paths, 'unknown', '', '-/health', 'v1/urls', 'v1/urls/open']) {
    await visit(path);
    const reply = await visit(path);
    assert.ok(!isHit(reply), `/${path} was cached`);
    assert.doesNotMatch(reply.headers['cache-control'], /s-maxage/, path);
  }
});

test('a link is not kept beyond its expiry', async () => {
  const expiresAt = new Date(Date.now() + 3500);
  const code = await cachedLink({ longUrl: 'https://example.com/brief', expiresAt });
  await sleep(expiresAt - Date.now() + 20);
  assert.equal((await visit(code)).status, 410);
});

test('strangers may not purge', async () => {
  const code = await cachedLink('https://example.com/safe');
  assert.equal((await visit(code, { method: 'PURGE', from: '127.0.0.2' })).status, 403);
  assert.ok(isHit(await visit(code)));
});

for (const sender of ['notify', 'cron']) {
  test(`terse ${sender} purges an edit, a delete and a block`, async () => {
    const edited = await cachedLink('https://example.com/old');
    const deleted = await cachedLink('https://example.com/gone');
    const blocked = await cachedLink(`https://www.${sender}.example/`);
    await site.api('PATCH', `/v1/urls/${edited}`, { longUrl: 'https://example.com/new' });
    await site.api('DELETE', `/v1/urls/${deleted}`);
    await site.terse(['block', 'add', `${sender}.example`]);
    assert.equal((await visit(edited)).location, 'https://example.com/old');

    await site.terse([sender]);
    assert.equal((await visit(edited)).location, 'https://example.com/new');
    assert.equal((await visit(deleted)).status, 410);
    assert.equal((await visit(blocked)).status, 410);
  });
}

test('terse notify --follow purges unasked, until the queue is empty', async (context) => {
  const follower = site.terse(['notify', '--follow'], { check: false });
  context.after(() => follower.child.kill() && follower);
  const code = await cachedLink('https://example.com/followed');
  await site.api('DELETE', `/v1/urls/${code}`);
  const deletedAt = Date.now();
  await waitUntil(async () => (await visit(code)).status === 410);
  context.diagnostic(`purged after ${Date.now() - deletedAt} ms`);
  await waitUntil(async () => (await pending()) === 0);
});

for (const isPlain of [true, false]) {
  const format = isPlain ? "varnishncsa's own format" : 'our format';

  test(`each click counts once, hit or miss, in ${format}`, async (context) => {
    const log = await varnish.startLog({ isPlain });
    context.after(log.stop);
    const ingest = async () => site.terse(['ingest', await log.flush()]);
    const { code } = await site.create('https://example.com/counted');
    const limited = await site.create({ longUrl: 'https://example.com/few', maxClicks: 50 });

    await inParallel(200, 8, () => visit(code, { headers: { Referer: 'https://news.example/a' } }));
    for (const path of [`${code}?a=1`, `${code}?`, `${code}/`, `${code}+`]) await visit(path);
    await visit(code, { method: 'HEAD' });
    await visit(code, { headers: { 'User-Agent': 'curl/8.0 "quoted" \\' } });
    await visit(code, { headers: { Authorization: `Basic ${btoa('a] "GET /x" 404 [b:c')}` } });
    for (let i = 0; i < 3; i++) await visit(limited.code);
    assert.equal((await site.stats(code)).total, 3);

    assert.equal((await ingest()).stderr, '');
    await ingest();
    const stats = await site.stats(code);
    assert.deepEqual([stats.total, stats.bots], [204, 2]);
    assert.deepEqual(stats.referrers, [{ name: 'news.example', clicks: 200 }]);
    assert.equal((await site.stats(limited.code)).total, 3);

    await inParallel(50, 8, () => visit(code));
    await ingest();
    assert.equal((await site.stats(code)).total, 254);
  });
}

test('our format tells prefetches, and hits between a new limit and its purge', async (context) => {
  const log = await varnish.startLog();
  context.after(log.stop);
  const code = await cachedLink('https://example.com/changing');
  assert.ok(isHit(await visit(code, { headers: { Host: 'www.sho.example' } })));
  await visit(code, { headers: { 'Sec-Purpose': 'prefetch;prerender' } });
  await site.api('PATCH', `/v1/urls/${code}`, { maxClicks: 100 });
  assert.ok(isHit(await visit(code)));
  await site.terse(['notify']);
  assert.ok(!isHit(await visit(code)));
  await site.api('PATCH', `/v1/urls/${code}`, { maxClicks: null });
  await visit(code);

  await site.terse(['ingest', await log.flush()]);
  const stats = await site.stats(code);
  assert.deepEqual([stats.total, stats.bots], [6, 1]);
});
