// Edges that are slow or ask for a pause, and logs that are caught in mid-line.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { follow, httpReceiver } from '../alerts/support.js';
import { BROWSER, startSite, waitUntil } from '../support/index.js';

async function edgeSite(t, config) {
  const site = await startSite({ config: { edge_max_age: 60, ...config } });
  t.after(() => site.stop());
  return site;
}

async function deleteOne(site) {
  const { code } = await site.create('https://example.com/');
  await site.api('DELETE', `/v1/urls/${code}`);
}

test('an edge that does not answer holds up no other', async (t) => {
  // Neither answers until the other has been asked too.
  const edges = [];
  const whenBothAsked = () =>
    waitUntil(() => edges.every((edge) => edge.received.length > 0)).then(() => 200);
  edges.push(await httpReceiver(whenBothAsked), await httpReceiver(whenBothAsked));
  const site = await edgeSite(t, { edge_purge: edges.map((edge) => edge.url) });
  await deleteOne(site);

  const sender = follow(site);
  await waitUntil(async () => (await site.sql('SELECT count(*) FROM purges')) === '0');
  await sender.stop();
  assert.doesNotMatch(sender.output(), /failed/);
});

test("Cloudflare's Retry-After holds back all that waits", async (t) => {
  const api = await httpReceiver(() => ({ status: 429, headers: { 'retry-after': '600' } }));
  const config = { cloudflare_zone: 'zone', cloudflare_token: 'token', cloudflare_api: api.url };
  const site = await edgeSite(t, config);
  await deleteOne(site);
  await site.sql(
    'INSERT INTO purges (target, url) SELECT target, url FROM purges, generate_series(1, 99)',
  );

  await site.terse(['notify']);
  await site.terse(['notify']);
  assert.equal(api.received.length, 1);
  const held = "SELECT count(*) FROM purges WHERE due_at > now() + interval '5 minutes'";
  assert.equal(await site.sql(held), '100');
});

test('a line cut within an unquoted last field waits for the rest', async (t) => {
  const site = await edgeSite(t);
  const { code } = await site.create('https://example.com/');
  const log =
    `192.0.2.1 - - [04/Jan/2024:10:00:00 +0000] "GET /${code} HTTP/1.1" 302 0 "-" "${BROWSER}" 12345\n`.repeat(
      3,
    );

  for (const [input, total] of [
    [log.slice(0, -3), 2],
    [log, 3],
  ]) {
    await site.terse(['ingest', '-'], { input });
    assert.equal((await site.stats(code)).total, total);
  }
});
