import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { alertSite, httpReceiver, notify, subscriber } from './support.js';

const site = await alertSite();
after(() => site.stop());

test("an import of several owners' links tells each of their own", async () => {
  const receiver = await httpReceiver();
  for (const name of ['ann', 'bob', 'idle']) {
    const fields = { channel: 'webhook', target: `${receiver.url}/${name}` };
    await subscriber(site, fields, { key: await site.addKey(name) });
  }
  const longUrl = 'https://example.com/';
  const lines = ['ann', 'bob', 'bob', 'cy'].map((owner, i) =>
    JSON.stringify({ type: 'link', kind: 'imported', code: `link${i}`, owner, longUrl }),
  );
  await site.terse(['import', '-'], { input: lines.join('\n') });
  await notify(site);

  const told = receiver.received.map(({ url, body }) => `${url} ${JSON.parse(body).data.count}`);
  assert.deepEqual(told.sort(), ['/ann 1', '/bob 2']);
});

test('an interrupted import is told of once, by the run that finishes it', async () => {
  const receiver = await httpReceiver();
  const key = await site.addKey('mover');
  await subscriber(site, { channel: 'webhook', target: receiver.url }, { key });
  const rows = Array.from({ length: 4001 }, (_, i) => `example.com,moved${i}`);
  async function told(count) {
    const input = ['url,code', ...rows.slice(0, count)].join('\n');
    const { status } = await site.terse(['import', '-', '--owner', 'mover'], {
      input,
      check: false,
    });
    await notify(site);
    return [status, ...receiver.received.splice(0).map(({ body }) => JSON.parse(body).data.count)];
  }

  // The last batch fails with its event, and the first stays.
  await site.sql('ALTER TABLE deliveries ADD CONSTRAINT broken CHECK (false) NOT VALID');
  assert.deepEqual(await told(4001), [1]);
  await site.sql('ALTER TABLE deliveries DROP CONSTRAINT broken');
  assert.deepEqual(await told(4000), [0, 4000]);
  assert.deepEqual(await told(4001), [0, 1]);
  assert.deepEqual(await told(4001), [0]);
});
