// The purge queue, against stand-ins for an HTTP cache and for Cloudflare's API.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, beforeEach, test } from 'node:test';
import { text } from 'node:stream/consumers';

import { inParallel, startSite, waitUntil } from '../support/index.js';

const BASE_URL = 'https://sho.example:8443/go';
const [ZONE, TOKEN] = ['023e105f4ecef8ad9ca31a8372d0c353', 'the-token'];

/** `answer` gives [status, body]. While `outage` is set, that is the answer. */
async function standIn(answer) {
  const self = { purged: [], outage: null };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (self.outage === 'hang up') return request.socket.destroy();
    const [status, json] = self.outage ?? answer(request, body, self.purged);
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(self, { url: `http://127.0.0.1:${server.address().port}` });
}

const refusal = (code, message) => ({ success: false, errors: [{ code, message }], result: null });

const cache = await standIn(({ method, headers, url }, _, purged) => {
  if (method !== 'PURGE') return [405];
  purged.push(`https://${headers.host}${url}`);
  return [200];
});

const cloudflare = await standIn(({ method, headers, url }, body, purged) => {
  if (method !== 'POST' || url !== `/client/v4/zones/${ZONE}/purge_cache`) {
    return [404, refusal(7003, 'No such route')];
  }
  if (headers.authorization !== `Bearer ${TOKEN}`) return [403, refusal(10000, 'Bad token')];
  const { files } = JSON.parse(body);
  if (headers['content-type'] !== 'application/json' || !(files?.length <= 30)) {
    return [400, refusal(1015, 'Send up to 30 files')];
  }
  purged.push(...files);
  return [200, { success: true, errors: [], messages: [], result: { id: ZONE } }];
});

const site = await startSite({
  folder: '/go',
  config: {
    base_url: BASE_URL,
    edge_max_age: 60,
    edge_purge: [cache.url],
    cloudflare_api: `${cloudflare.url}/client/v4`,
    cloudflare_zone: ZONE,
    cloudflare_token: TOKEN,
  },
});
after(() => site.stop());

beforeEach(async () => {
  await site.sql('DELETE FROM purges');
  for (const target of [cache, cloudflare]) Object.assign(target, { purged: [], outage: null });
});

async function deletedLink() {
  const { code, shortUrl } = await site.create('https://example.com/');
  await site.api('DELETE', `/v1/urls/${code}`);
  return shortUrl;
}

function drain() {
  return waitUntil(
    async () => {
      await site.terse(['notify']);
      return (await site.sql('SELECT count(*) FROM purges')) === '0';
    },
    { interval: 200 },
  );
}

test('a change is purged at once, and again when every host has followed it', async () => {
  const url = await deletedLink();
  const startedAt = Date.now();
  await site.terse(['notify']);
  assert.deepEqual([cache.purged, cloudflare.purged], [[url], [url]]);
  await drain();
  assert.ok(Date.now() - startedAt >= 1000);
  for (const { purged } of [cache, cloudflare]) assert.deepEqual(purged, [url, url]);
});

test('a block purges all its links, shared between senders', async () => {
  const links = Array.from({ length: 100 }, (_, i) => ({ longUrl: `https://bad.example/${i}` }));
  const { results } = (await site.api('POST', '/v1/urls/batch', { links })).json;
  await site.terse(['block', 'add', 'bad.example']);
  await inParallel(3, 3, drain);
  const twice = results.flatMap(({ shortUrl }) => [shortUrl, shortUrl]).sort();
  for (const { purged } of [cache, cloudflare]) assert.deepEqual(purged.sort(), twice);
});

test('a target that fails is tried until it succeeds, and holds up no other', async () => {
  const url = await deletedLink();
  const outages = [
    ['hang up', /at cloudflare failed/],
    [[429, refusal(971, 'Slow down')], /429: "Slow down"/],
    [[200, refusal(1234, 'Not now')], /Not now/],
    [[502], /502, and not in JSON/],
  ];
  for (const [outage, message] of outages) {
    cloudflare.outage = outage;
    const { stderr } = await site.terse(['notify']);
    assert.match(stderr, message);
    assert.ok(!stderr.includes(TOKEN));
    await site.sql(`UPDATE purges SET due_at = now() WHERE target = 'cloudflare'`);
  }
  assert.deepEqual([cache.purged[0], cloudflare.purged], [url, []]);
  cloudflare.outage = null;
  await drain();
  assert.equal(cloudflare.purged[0], url);
});

test('a cache that refuses is tried again', async () => {
  const url = await deletedLink();
  cache.outage = [403];
  assert.match((await site.terse(['notify'])).stderr, /answered 403/);
  cache.outage = null;
  await drain();
  assert.equal(cache.purged[0], url);
});

test('nothing is queued without edge_max_age', async () => {
  await site.restart({ edge_max_age: 0 });
  await deletedLink();
  assert.equal(await site.sql('SELECT count(*) FROM purges'), '0');
});
